/* Whether clang may have padded a function with the nops of another CPU than the command's. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_TUNING_H
#define ICC_WRAPPER_COMPILERS_CLANG_TUNING_H

#include "support/command.h"

/* `compile` is a -cc1 -emit-obj command with no side outputs, and `assembly` its code. A false
 * alarm costs only time. */
bool may_mix_tunings(const Command *compile, Text assembly);

#endif
