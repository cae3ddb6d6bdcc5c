/* clang assembles in its own process, so the wrapper runs the driver's jobs itself. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_CLANG_H
#define ICC_WRAPPER_COMPILERS_CLANG_CLANG_H

#include "wrapper/command_line/options.h"

_Noreturn void drive_clang(const Command *command, const Options *options);

#endif
