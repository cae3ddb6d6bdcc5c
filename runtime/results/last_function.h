/* Finds the counted function in which the program ended, with no unwinder. If the ending lies in
 * uncounted code, it is the first return address on the stack whose call has not come back. */
#ifndef ICC_RUNTIME_LAST_FUNCTION_H
#define ICC_RUNTIME_LAST_FUNCTION_H

#include "runtime/code/locate.h"
#include "runtime/results/ending.h"

typedef struct {
    const IccPlan *plan;
    uint32_t block;
    int64_t open_calls; /* made, and not come back */
} Caller;

typedef struct {
    Caller callers[64]; /* innermost first */
    size_t count;
    uint64_t blocks; /* a bit for each caller's block, modulo 64 */
} LastFunction;

void find_callers(LastFunction *last, const Ending *ending);

/* Takes the ending thread's flows. They tell live return addresses from stale ones. */
void confirm_callers(LastFunction *last, const IccPlan *plan, const IccArc *arc, int64_t flow);

/* NULL if there is none, as after a return from main. */
const char *last_function_label(const LastFunction *last);

#endif
