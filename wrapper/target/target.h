/* The one target that can be counted, as its tools name it. A folder named after the CPU
 * implements this. */
#ifndef ICC_WRAPPER_TARGET_TARGET_H
#define ICC_WRAPPER_TARGET_TARGET_H

#include "support/command.h"

typedef struct {
    const char *emulation;              /* the linker's -m */
    const char *as_option;              /* selects it in GNU as */
    const char *compiler_option;        /* selects it in a compiler */
    const char *const *foreign_options; /* a compiler's that select another; ends with a null */
    const char *clang_cpu;              /* the baseline, for -target-cpu */
    /* Assembly for an object that must not change how the program that links it is protected. */
    const char *harmless_notes;
} Toolchain;

extern const Toolchain target;

/* `triple` may be null, and may go on with a tool's name. */
bool is_supported_triple(const char *triple);

/* `command` is one of GNU as. */
bool assembles_for_target(const Command *command);

void warn_of_target(const char *foreign);

#endif
