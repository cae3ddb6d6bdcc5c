/* Splitting clang's source-to-object job in two, with the assembly in between. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_COMPILE_H
#define ICC_WRAPPER_COMPILERS_CLANG_COMPILE_H

#include "wrapper/command_line/options.h"

/* Does what the -cc1 -emit-obj command does, with counters. Returns a wait status. */
int compile_with_counters(const Command *compile, const Options *options);

/* Whether a -cc1 or -cc1as command pads or widens instructions in ways that no text shows. */
bool has_unprinted_effects(const Command *job);

/* Whether the -cc1 command has -fPIC or -fpic. */
bool compiles_position_independent(const Command *compile);

#endif
