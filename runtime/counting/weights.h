/* A thread's count is linear in its counters, so a weight for each takes the place of solving. */
#ifndef ICC_RUNTIME_WEIGHTS_H
#define ICC_RUNTIME_WEIGHTS_H

#include "runtime/code/locate.h"

/* The instructions in a copy of the module's counter section, and what the stops add to those.
 * Both need the lock. */
int64_t weigh_counts(Module *module, const uint64_t *counts);
int64_t weigh_stop(CodeAddress address, int64_t count);

#endif
