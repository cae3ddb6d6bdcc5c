/* What keeps counted objects apart from others in a toolchain's caches. */
#ifndef ICC_WRAPPER_COMMAND_LINE_CACHE_KEY_H
#define ICC_WRAPPER_COMMAND_LINE_CACHE_KEY_H

#include "wrapper/command_line/options.h"

/* A word that changes with all that shapes an object and that the compiler's arguments do not
 * show: this program, its options and the guide. */
const char *cache_key(const Options *options);

/* The same, short enough for a file's name. */
uint32_t cache_digest(const Options *options);

/* A word that changes when the program at `path` is replaced. */
const char *program_stamp(const char *path);

#endif
