/* The processes that this one has forked. Its profile lists them, so that a reader misses none. */
#ifndef ICC_RUNTIME_CHILDREN_H
#define ICC_RUNTIME_CHILDREN_H

#include "format/profile.h"

typedef struct Child {
    const struct Child *earlier;
    IccChildRecord record;
} Child;

extern const Child *last_child;

/* Call expect_fork() first. Takes and returns the result of fork, in either process. */
long after_fork(long result);

/* Adds them all to a new live file. Needs the lock. */
void mirror_children(void);

#endif
