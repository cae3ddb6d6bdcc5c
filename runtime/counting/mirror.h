/* Keeps the live file in step with modules and threads. Needs the lock. */
#ifndef ICC_RUNTIME_MIRROR_H
#define ICC_RUNTIME_MIRROR_H

#include "runtime/threads/thread.h"

/* Starts a live file with all that has been counted, if a profile is wanted. Returns an error
 * number, or 0. */
int go_live(void);

/* Before any thread runs the module. */
void mirror_loading(Module *module);

/* Before any thread counts in it. */
void mirror_thread(Thread *thread);

/* After its thread or its name has changed. */
void update_thread_record(const Thread *thread);

void forget_records(Thread *thread);

/* If the file has been truncated or overwritten, its counts are lost, and counting goes on in
 * memory. The first looks at its records, the second at every counter's page too. */
void check_live_file(void);
void check_live_counters(void);

#endif
