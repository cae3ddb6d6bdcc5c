#include "runtime/core/reasons.h"

#include <stddef.h>
#include <stdint.h>

static _Atomic uint32_t reasons;

void mark_inexact(Reason reason)
{
    reasons |= 1U << reason;
}

const char *reason_text(Reason reason)
{
    static const char texts[REASON_COUNT][96] = {
        [REASON_SHARED_COUNTERS] = "a thread found no room for counters of its own",
        [REASON_UNSEEN_THREAD] = "a thread started by clone or by asynchronous I/O shared counters",
        [REASON_UNCHECKED_ENTRIES] =
            "library code built without -fPIC ran in a threaded host built without icc-wrap",
        [REASON_UNHOOKED_LIBC] =
            "libc was called past the runtime's hooks, so threads may have shared counters",
        [REASON_SECOND_LIBC] = "code loaded by dlmopen or LD_AUDIT may have started unseen threads",
        [REASON_UNSEEN_FORK] = "a child made by a raw system call counted in its parent's profile",
        [REASON_DAMAGED_FILE] = "the profile was cut short or overwritten while the program ran",
        [REASON_SILENT_THREAD] = "a running thread did not stop to be read",
        [REASON_ASYNC_CANCEL] = "a thread may have been cancelled asynchronously",
        [REASON_RESUMED_CONTEXT] = "interrupted code was resumed by setcontext or swapcontext",
        [REASON_UNSEEN_HANDLER] = "a signal handler was installed behind the runtime's back",
        [REASON_RAN_AFTER_CLOSE] = "a library ran between its last destructor and its unloading",
        [REASON_FOREIGN_PLAN] = "some code was built by another version of icc-wrap",
        [REASON_NO_MEMORY] = "the runtime ran out of memory",
        [REASON_WRONG_TOTAL] = "a running total went astray",
        [REASON_UNFOLLOWED_CODE] =
            "the call graph lacks code that was built without --icc-callgraph",
        [REASON_SWITCHED_STACKS] = "the call graph cannot follow a switch of stacks",
        [REASON_DEEP_CALLS] = "the call graph cannot follow calls more than four million deep",
        [REASON_FAULTY_RETURN] = "a return faulted after the call graph had counted it",
        [REASON_EARLY_CALLS] = "the call graph lacks ifunc resolvers that ran before start-up",
        [REASON_FRAMELESS_CALL] =
            "the call graph cannot follow a call from a function with no frame, or past a lost one",
    };
    return reasons & 1U << reason ? texts[reason] : NULL;
}

void forget_parent_reasons(void)
{
    reasons &= 1U << REASON_UNHOOKED_LIBC;
}
