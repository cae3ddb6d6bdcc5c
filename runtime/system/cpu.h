/* What the rest of the runtime needs from the CPU. A folder named after each CPU implements this,
 * and its machine.h adds the constants and the inline functions. */
#ifndef ICC_RUNTIME_CPU_H
#define ICC_RUNTIME_CPU_H

#ifdef __aarch64__
#include "runtime/system/aarch64/machine.h"
#else
#include "runtime/system/x86_64/machine.h"
#endif

enum {
    SMALLEST_PAGE_BYTES = 4096
};

/* In the order that instructions number them. */
typedef struct {
    uint64_t at[GENERAL_REGISTERS];
} Registers;

Registers context_registers(const ucontext_t *context);

/* The distance from each module's counter section to the copy that this thread counts in. */
intptr_t counter_distance(void);
bool set_counter_distance(intptr_t distance);
bool is_usable_distance(intptr_t distance);

/* For the thread that starts the core. */
void start_distances(unsigned long hwcap2);

/* A signal may arrive before signal_entry has blocked the others. The program was then interrupted
 * not in the inner context, but in the one this returns. */
ucontext_t *outermost_context(ucontext_t *context);

/* Whether the kernel saved the context, for a signal, and not getcontext(). */
bool is_signal_context(const ucontext_t *context);

/* The next three read the code at the context's pc, which must be instrumented code. */

/* Whether the kernel has stepped back onto a system call, to make it again. */
bool is_restarting(const ucontext_t *context);

/* Makes such a context look as if it had yet to reach the system call. */
void count_restart(ucontext_t *context);

/* A context may hold a counter's value between the load and the store of an increment. This has the
 * counter read again, so that the store keeps what a signal handler has added to it. */
void refresh_increment(ucontext_t *context, bool (*is_counter)(uintptr_t address));

/* The handler of every signal. It blocks all signals and goes on to handle_signal(). */
void signal_entry(void) __attribute__((visibility("hidden")));
void signal_return(void) __attribute__((visibility("hidden")));

void call_on_stack(void (*function)(void *), void *argument, void *stack_top);

#endif
