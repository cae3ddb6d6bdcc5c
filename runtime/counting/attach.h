/* Gives each thread a Thread, and with it counters of its own. */
#ifndef ICC_RUNTIME_ATTACH_H
#define ICC_RUNTIME_ATTACH_H

#include "runtime/threads/thread.h"

void start_threads(void);
void wake_threads(void);

/* For a child of fork. */
void reset_threads(void);

/* As known_thread(), but a new thread is given a Thread, and one whose Thread is incomplete is
 * moved. */
Thread *attach_thread(void);

/* The same for a thread that is seen to start and will be seen to end. Its creator reserves the
 * Thread, so that the live file is not opened while the program may be counting on a descriptor.
 * The Thread may be NULL. */
Thread *reserve_thread(void);
void cancel_reservation(Thread *reserved);
void begin_thread(Thread *reserved);

/* Returns whether any other thread may still run counted code. */
bool end_thread(void);

#endif
