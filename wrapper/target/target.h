/* Which targets can be counted. */
#ifndef ICC_WRAPPER_TARGET_TARGET_H
#define ICC_WRAPPER_TARGET_TARGET_H

#include <stdbool.h>

#define SUPPORTED_EMULATION "elf_x86_64" /* the linker's -m */

/* `triple` may be null, and may go on with a tool's name. */
bool is_supported_triple(const char *triple);

void warn_of_target(const char *target);

#endif
