/* sigaction, the older functions that libc builds on it, and other ways out of interrupted code. */
#include "runtime/core/actions.h"
#include "runtime/core/process.h"
#include "runtime/hosts/libc/dynamic/redirect.h"
#include "runtime/hosts/libc/libc_hooks.h"
#include "runtime/system/signal_names.h"

#include <errno.h>

/* The signals for which siginterrupt() has turned restarting off. */
static _Atomic SignalSet interrupting;

/* Those for which that is known in a plain host, which may have told libc before the core came. */
static _Atomic SignalSet settled;

static SignalSet set_of(int number)
{
    return number >= 1 && number <= LAST_SIGNAL ? signal_bit(number) : 0;
}

static sighandler_t replace_handler(int number, sighandler_t handler, unsigned flags,
                                    SignalSet mask)
{
    struct sigaction wanted = {.sa_handler = handler, .sa_flags = (int)flags}, old;
    memcpy(&wanted.sa_mask, &mask, sizeof mask);
    if (handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }
    return hooked_sigaction(number, &wanted, &old) == 0 ? old.sa_handler : SIG_ERR;
}

HOOK(int, sigaction, (int number, const struct sigaction *wanted, struct sigaction *old))
{
    return hooked_sigaction(number, wanted, old);
}

HOOK(sighandler_t, signal, (int number, sighandler_t handler))
{
    const SignalSet set = set_of(number);
    struct sigaction old, chosen;
    if (is_musl())
        return replace_handler(number, handler, SA_RESTART, 0);
    if (!host.is_plain || settled & set || hooked_sigaction(number, NULL, &old) != 0)
        return replace_handler(number, handler, interrupting & set ? 0 : SA_RESTART, set);
    if (real_signal(number, handler) == SIG_ERR || hooked_sigaction(number, NULL, &chosen) != 0)
        return SIG_ERR;
    interrupting |= chosen.sa_flags & SA_RESTART ? 0 : set;
    settled |= set;
    hooked_sigaction(number, &chosen, NULL);
    return old.sa_handler;
}

HOOK(sighandler_t, sysv_signal, (int number, sighandler_t handler))
{
    return replace_handler(number, handler, SA_RESETHAND | SA_NODEFER, 0);
}

HOOK(int, siginterrupt, (int number, int interrupts))
{
    struct sigaction action;
    if (hooked_sigaction(number, NULL, &action) != 0)
        return -1;
    settled |= set_of(number);
    if (interrupts) {
        interrupting |= set_of(number);
        action.sa_flags &= ~SA_RESTART;
    } else {
        interrupting &= ~set_of(number);
        action.sa_flags |= SA_RESTART;
    }
    return hooked_sigaction(number, &action, NULL);
}

HOOK(sighandler_t, sigset, (int number, sighandler_t handler))
{
    const bool holds = handler == SIG_HOLD;
    struct sigaction wanted = {.sa_handler = handler}, old;
    if (hooked_sigaction(number, holds ? NULL : &wanted, &old) != 0)
        return SIG_ERR;
    const SignalSet set = set_of(number);
    SignalSet blocked = 0;
    KERNEL(rt_sigprocmask, holds ? SIG_BLOCK : SIG_UNBLOCK, &set, &blocked, sizeof set);
    return blocked & set ? SIG_HOLD : old.sa_handler;
}

HOOK(int, sigaltstack, (const stack_t *wanted, stack_t *old))
{
    return hooked_sigaltstack(wanted, old);
}

HOOK(int, setcontext, (const ucontext_t *target))
{
    note_context_switch(target);
    return real_setcontext(target);
}

HOOK(int, swapcontext, (ucontext_t * saved, const ucontext_t *target))
{
    note_context_switch(target);
    return real_swapcontext(saved, target);
}

HOOK(int, pthread_setcanceltype, (int type, int *old))
{
    note_cancel_type(type);
    return real_pthread_setcanceltype(type, old);
}

const Hook signal_hooks[] = {
    HOOK_OF(sigaction),
    HOOK_OF(signal),
    HOOK_OF(sysv_signal),
    HOOK_OF(siginterrupt),
    HOOK_OF(sigset),
    HOOK_OF(sigaltstack),
    HOOK_OF(setcontext),
    HOOK_OF(swapcontext),
    HOOK_OF(pthread_setcanceltype),
    {0},
};
