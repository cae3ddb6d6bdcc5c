/* Every handled or fatal signal passes through the runtime, which notes where it took the thread
 * from. The program sees only the actions that it set. */
#ifndef ICC_RUNTIME_SIGNALS_H
#define ICC_RUNTIME_SIGNALS_H

#include "runtime/system.h"

#include <signal.h>

enum {
    HAS_RESTORER = 0x04000000 /* SA_RESTORER, which libc keeps to itself */
};

/* The kernel's struct sigaction. */
typedef struct {
    uintptr_t handler;
    unsigned long flags;
    void (*restorer)(void);
    SignalSet mask;
} Action;

void start_signals(void);

/* For a child of fork. */
void reset_signals(void);

/* Puts the runtime in front of whatever action the kernel holds now. Needs the lock. */
void intercept_signal(int number);

/* Whether an action has been changed without the runtime, so that a handler may have gone
 * unfollowed. */
bool has_unseen_handler(void);
bool has_kernel_handler(int number);

/* The rt_sigaction system call, as it would be without the runtime. */
long change_action(int number, const Action *wanted, Action *old);

/* Called with all signals blocked. `mask` is the one that the program's handler is due.
 * Returns 0, or a handler for signal_entry to jump to. */
uintptr_t handle_signal(int number, siginfo_t *info, ucontext_t *context, SignalSet mask);

#endif
