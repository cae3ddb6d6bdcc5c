/* gcc runs its own steps, and finds this program in place of its assembler and linker. */
#ifndef ICC_WRAPPER_COMPILERS_GCC_H
#define ICC_WRAPPER_COMPILERS_GCC_H

#include "wrapper/command_line/arguments.h"
#include "wrapper/command_line/options.h"

_Noreturn void drive_gcc(const Command *command, const Arguments *arguments,
                         const Options *options);

bool is_stand_in(const char *program_name);
_Noreturn void stand_in(const Command *command);

/* Undoes what an enclosing icc-wrap did to COMPILER_PATH. */
void hide_stand_ins(void);

#endif
