/* The reasons for which a process's result can be inexact. */
#ifndef ICC_RUNTIME_REASONS_H
#define ICC_RUNTIME_REASONS_H

typedef enum {
    REASON_SHARED_COUNTERS,
    REASON_UNSEEN_THREAD,
    REASON_UNCHECKED_ENTRIES,
    REASON_UNHOOKED_LIBC,
    REASON_SECOND_LIBC,
    REASON_UNSEEN_FORK,
    REASON_DAMAGED_FILE,
    REASON_SILENT_THREAD,
    REASON_ASYNC_CANCEL,
    REASON_RESUMED_CONTEXT,
    REASON_UNSEEN_HANDLER,
    REASON_RAN_AFTER_CLOSE,
    REASON_FOREIGN_PLAN,
    REASON_NO_MEMORY,
    REASON_WRONG_TOTAL,
    REASON_UNFOLLOWED_CODE,
    REASON_SWITCHED_STACKS,
    REASON_DEEP_CALLS,
    REASON_FAULTY_RETURN,
    REASON_EARLY_CALLS,
    REASON_FRAMELESS_CALL,
    REASON_COUNT
} Reason;

void mark_inexact(Reason reason);

/* The reason, or NULL if the reason was never raised. */
const char *reason_text(Reason reason);

/* For a child of fork, which keeps those that hold for it too. */
void forget_parent_reasons(void);

#endif
