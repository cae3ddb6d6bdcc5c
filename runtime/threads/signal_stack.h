/* The runtime's own stack for signals, on which a stack overflow can be reported. */
#ifndef ICC_RUNTIME_SIGNAL_STACK_H
#define ICC_RUNTIME_SIGNAL_STACK_H

#include "runtime/threads/thread.h"

/* For the calling thread, unless it has one. */
void provide_signal_stack(Thread *thread);

/* The sigaltstack system call, as it would be without the runtime's own stack. */
long change_signal_stack(const stack_t *wanted, stack_t *old);

#endif
