/* Keeps the runtime's handler in front of every handled or fatal signal. The program sees only the
 * actions that it set. */
#ifndef ICC_RUNTIME_ACTIONS_H
#define ICC_RUNTIME_ACTIONS_H

#include "runtime/system/kernel.h"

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

/* The handler to run for a signal that has arrived. */
uintptr_t take_handler(int number);

/* In the kernel, just before the signal ends the process. */
void restore_default_action(int number);

/* Neither SIG_DFL nor SIG_IGN. */
bool is_function(uintptr_t handler);
bool is_fatal_by_default(int number);

/* These come again when their handler returns, as the instruction runs again. */
bool is_fault_signal(int number);

#endif
