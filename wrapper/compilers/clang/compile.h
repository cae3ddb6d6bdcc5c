/* Splitting clang's source-to-object job in two, with the assembly in between. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_COMPILE_H
#define ICC_WRAPPER_COMPILERS_CLANG_COMPILE_H

#include "wrapper/command_line/options.h"

/* Does what the -cc1 -emit-obj command does, with counters. Returns a wait status. */
int compile_with_counters(const Command *compile, const Options *options);

/* Whether the -cc1 command has -fPIC or -fpic. */
bool compiles_position_independent(const Command *compile);

#endif
