#include "runtime/doubts.h"

#include <stddef.h>
#include <stdint.h>

static _Atomic uint32_t doubts;

void raise_doubt(Doubt doubt)
{
    doubts |= 1U << doubt;
}

const char *doubt_reason(Doubt doubt)
{
    static const char reasons[DOUBT_COUNT][96] = {
        [DOUBT_SHARED_COUNTERS] = "a thread found no room for counters of its own",
        [DOUBT_UNSEEN_THREAD] = "a thread started by clone or by asynchronous I/O shared counters",
        [DOUBT_UNGATED_CODE] =
            "library code built without -fPIC ran in a threaded host built without icc-wrap",
        [DOUBT_UNHOOKED_LIBC] =
            "libc was called past the runtime's hooks, so threads may have shared counters",
        [DOUBT_SECOND_LIBC] = "code loaded by dlmopen or LD_AUDIT may have started unseen threads",
        [DOUBT_UNSEEN_FORK] = "a child made by a raw system call counted in its parent's profile",
        [DOUBT_DAMAGED_FILE] = "the profile was cut short or overwritten while the program ran",
        [DOUBT_SILENT_THREAD] = "a running thread did not stop to be read",
        [DOUBT_ASYNC_CANCEL] = "a thread may have been cancelled asynchronously",
        [DOUBT_RESUMED_CONTEXT] = "interrupted code was resumed by setcontext or swapcontext",
        [DOUBT_UNSEEN_HANDLER] = "a signal handler was installed behind the runtime's back",
        [DOUBT_RAN_AFTER_CLOSE] = "a library ran between its last destructor and its unloading",
        [DOUBT_FOREIGN_PLAN] = "some code was built by another version of icc-wrap",
        [DOUBT_NO_MEMORY] = "the runtime ran out of memory",
        [DOUBT_WRONG_TOTAL] = "a running total went astray",
        [DOUBT_UNFOLLOWED_CODE] =
            "the call graph lacks code that was built without --icc-callgraph",
        [DOUBT_SWITCHED_STACKS] = "the call graph cannot follow a switch of stacks",
        [DOUBT_DEEP_CALLS] = "the call graph cannot follow calls more than four million deep",
        [DOUBT_FAULTY_RETURN] = "a return faulted after the call graph had counted it",
        [DOUBT_EARLY_CALLS] = "the call graph lacks ifunc resolvers that ran before start-up",
    };
    return doubts & 1U << doubt ? reasons[doubt] : NULL;
}

void forget_parent_doubts(void)
{
    doubts &= 1U << DOUBT_UNHOOKED_LIBC;
}
