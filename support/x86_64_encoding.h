/* What the shape of an x86-64 encoding tells, for instructions that are newer than Zydis. */
#ifndef ICC_SUPPORT_X86_64_ENCODING_H
#define ICC_SUPPORT_X86_64_ENCODING_H

#include "support/text.h"

/* APX's relocations, which <elf.h> may lack. CODE_N: the field starts N bytes into its instruction.
 */
enum {
    APX_CODE_4_GOTPCRELX = 43,
    APX_CODE_4_GOTTPOFF,
    APX_CODE_4_GOTPC32_TLSDESC,
    APX_CODE_5_GOTPCRELX,
    APX_CODE_5_GOTTPOFF,
    APX_CODE_5_GOTPC32_TLSDESC,
    APX_CODE_6_GOTPCRELX,
    APX_CODE_6_GOTTPOFF,
    APX_CODE_6_GOTPC32_TLSDESC,
};

enum {
    X86_64_LONGEST_INSTRUCTION = 15
};

size_t length_of_legacy_prefixes(Text code);
bool is_jmpabs(Text code);

/* If `code` starts with an instruction that has APX's REX2 prefix, this is an older one, in `room`,
 * of the same length and kind. Its registers differ: %r16 to %r31 become the low ones, and jmpabs
 * goes by %rax. Otherwise it is `code`. */
Text without_rex2(Text code, char room[X86_64_LONGEST_INSTRUCTION]);

/* Of the instruction that starts `code`. 0 unless it is whole, and has a VEX or EVEX prefix. */
size_t length_with_vex(Text code);

#endif
