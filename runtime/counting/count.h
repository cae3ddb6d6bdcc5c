/* Instruction counts while the program runs. */
#ifndef ICC_RUNTIME_COUNT_H
#define ICC_RUNTIME_COUNT_H

#include "runtime/threads/thread.h"

/* What the calling thread has run so far, if that can be told without the lock. */
bool try_thread_instructions(int64_t *count);

/* The rest need the lock. */

/* What the calling thread, whose Thread this is, has run so far. */
int64_t thread_instructions(Thread *thread);
int64_t process_instructions(void);

/* Makes the Thread's next thread start from `count`. */
void restart_count(Thread *thread, int64_t count);

#endif
