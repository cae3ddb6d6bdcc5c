/* All that default counting tells the options, --icc-callgraph and --icc-budget, or asks of them.
 * options/options.c defines these. They do nothing for code that was built without an option. */
#ifndef ICC_RUNTIME_TO_OPTIONS_H
#define ICC_RUNTIME_TO_OPTIONS_H

#include "runtime/code/locate.h"
#include "runtime/system/output.h"
#include "runtime/threads/thread.h"

/* These need the lock. */
void options_wake_module(const Module *module);
void options_load_module(const Module *module);
void options_close_module(void);
void options_start_thread(Thread *thread);

void options_after_fork(Thread *thread, bool is_own);
void options_add_stop(Thread *thread, const Position *position, int64_t count);
void options_switch_stack(void);

/* Whether a thread outside counted code may still be in the middle of counting. */
bool options_have_hooks(void);

/* A thread's count with no solving. False if they cannot give it. Without the lock, it must be the
 * calling thread's. */
bool options_count(Thread *thread, bool has_lock, int64_t *count);

/* The steps of a report, for each thread: its counters have been captured; it has run the code of
 * a plan; its count has been solved; its records are being written. */
void options_capture(const Thread *thread);
void options_check_plan(const IccPlan *plan);
void options_check_count(const Thread *thread, int64_t count);
void options_write(Output *out, const Thread *thread);

#endif
