/* icc-wrap adds this to a source that its globs leave out, if the code is made at link time. */
#ifndef __ASSEMBLER__
#pragma GCC system_header
__asm__(".ident \"icc-wrap: out of scope\"");
#endif
