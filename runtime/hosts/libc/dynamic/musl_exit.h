#ifndef ICC_RUNTIME_MUSL_EXIT_H
#define ICC_RUNTIME_MUSL_EXIT_H

#include <stdbool.h>

/* Has a shared musl report at every exit. False if it cannot. */
bool hook_musl_exit(void);

#endif
