/* The reasons for which a process's result can be inexact. */
#ifndef ICC_RUNTIME_DOUBTS_H
#define ICC_RUNTIME_DOUBTS_H

typedef enum {
    DOUBT_SHARED_COUNTERS,
    DOUBT_UNSEEN_THREAD,
    DOUBT_UNGATED_CODE,
    DOUBT_UNHOOKED_LIBC,
    DOUBT_SECOND_LIBC,
    DOUBT_UNSEEN_FORK,
    DOUBT_DAMAGED_FILE,
    DOUBT_SILENT_THREAD,
    DOUBT_ASYNC_CANCEL,
    DOUBT_RESUMED_CONTEXT,
    DOUBT_UNSEEN_HANDLER,
    DOUBT_RAN_AFTER_CLOSE,
    DOUBT_FOREIGN_PLAN,
    DOUBT_NO_MEMORY,
    DOUBT_WRONG_TOTAL,
    DOUBT_UNFOLLOWED_CODE,
    DOUBT_SWITCHED_STACKS,
    DOUBT_DEEP_CALLS,
    DOUBT_FAULTY_RETURN,
    DOUBT_EARLY_CALLS,
    DOUBT_COUNT
} Doubt;

void raise_doubt(Doubt doubt);

/* The reason, or NULL if the doubt was never raised. */
const char *doubt_reason(Doubt doubt);

/* For a child of fork, which keeps those that hold for it too. */
void forget_parent_doubts(void);

#endif
