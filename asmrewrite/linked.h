/* Holds a linked file's code against what its plans say of it. */
#ifndef ICC_ASMREWRITE_LINKED_H
#define ICC_ASMREWRITE_LINKED_H

#include <stdbool.h>

/* The name of a function in which the linker has made more or fewer instructions of some than the
 * plans expect, in a new string. Null if there is none, or if the file has no plans to read. */
char *function_changed_by_linker(const char *path, bool is_executable);

#endif
