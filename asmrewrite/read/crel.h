/* LLVM's compact relocations (-Wa,--crel), which libelf and libdw cannot read. */
#ifndef ICC_ASMREWRITE_READ_CREL_H
#define ICC_ASMREWRITE_READ_CREL_H

#include "support/text.h"

/* Turns each CREL section of an object into a RELA section, at the end of the file. */
void expand_compact_relocations(Buffer *object);

#endif
