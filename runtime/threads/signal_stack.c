#include "runtime/threads/signal_stack.h"

#include "runtime/core/process.h"

#include <sys/mman.h>

enum {
    /* Also runs the handlers of a program that asks for SA_ONSTACK and provides no stack. */
    SIGNAL_STACK_BYTES = 256 * 1024
};

static long use_own_signal_stack(const Thread *thread)
{
    const stack_t own = {.ss_sp = thread->signal_stack, .ss_size = SIGNAL_STACK_BYTES};
    return KERNEL(sigaltstack, &own, NULL);
}

void provide_signal_stack(Thread *thread)
{
    if (!thread->signal_stack) {
        char *guard = map_pages(PAGE_BYTES + SIGNAL_STACK_BYTES);
        if (!guard)
            return;
        KERNEL(mprotect, guard, PAGE_BYTES, PROT_NONE);
        thread->signal_stack = guard + PAGE_BYTES;
    }
    stack_t current = {0};
    KERNEL(sigaltstack, NULL, &current);
    if (current.ss_flags & SS_DISABLE)
        use_own_signal_stack(thread);
}

static bool is_own_signal_stack(const void *stack)
{
    EACH_THREAD(thread)
    if (stack && thread->signal_stack == stack)
        return true;
    return false;
}

long change_signal_stack(const stack_t *wanted, stack_t *old)
{
    const bool disables = wanted && wanted->ss_flags & SS_DISABLE;
    const long result = KERNEL(sigaltstack, wanted, old);
    if (result != 0 || !is_awake())
        return result;
    if (old && is_own_signal_stack(old->ss_sp))
        *old = (stack_t){.ss_flags = SS_DISABLE};
    const Thread *thread = disables ? known_thread() : NULL;
    if (thread && thread->signal_stack)
        use_own_signal_stack(thread);
    return 0;
}
