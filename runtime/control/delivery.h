/* A signal's way to the program's handler, with a note of where it took the thread from. */
#ifndef ICC_RUNTIME_DELIVERY_H
#define ICC_RUNTIME_DELIVERY_H

#include "runtime/system/kernel.h"

#include <signal.h>

/* Called with all signals blocked. `mask` is the one that the program's handler is due.
 * Returns 0, or a handler for signal_entry to jump to. */
uintptr_t handle_signal(int number, siginfo_t *info, ucontext_t *context, SignalSet mask);

#endif
