/* Linking for clang, which may leave the making of code to the linker. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_LTO_LTO_H
#define ICC_WRAPPER_COMPILERS_CLANG_LTO_LTO_H

#include "wrapper/command_line/options.h"

/* Runs `linker` with the runtime, and with counters in any code that it makes from bitcode.
 * `folder` takes temporary files. Returns a wait status. */
int link_for_clang(const Command *linker, const char *clang, const char *folder,
                   const Options *options);

#endif
