#include "runtime/core/actions.h"

#include "runtime/core/process.h"
#include "runtime/core/settings.h"
#include "runtime/system/signal_names.h"

/* The kernel drops all others. The last is SA_EXPOSE_TAGBITS. */
#define KERNEL_FLAGS                                                                   \
    (SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | \
     SA_RESETHAND | HAS_RESTORER | 0x800)

/* What the program believes, for each signal whose real handler is signal_entry. */
static Action actions[LAST_SIGNAL + 1];
static SignalSet intercepted;

static long kernel_action(int number, const Action *wanted, Action *old)
{
    return KERNEL(rt_sigaction, number, wanted, old, sizeof(SignalSet));
}

bool is_function(uintptr_t handler)
{
    return handler != (uintptr_t)SIG_DFL && handler != (uintptr_t)SIG_IGN;
}

bool is_fatal_by_default(int number)
{
    const SignalSet harmless = signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) |
                               signal_bit(SIGWINCH) | signal_bit(SIGSTOP) | signal_bit(SIGTSTP) |
                               signal_bit(SIGTTIN) | signal_bit(SIGTTOU);
    return !(harmless & signal_bit(number));
}

bool is_fault_signal(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE;
}

static bool catches_default(int number)
{
    if (is_fault_signal(number))
        return true;
    return is_fatal_by_default(number) && !is_first_process();
}

static Action action_for_kernel(int number, Action action)
{
    if (is_function(action.handler)) {
        action.handler = (uintptr_t)signal_entry;
        action.flags = (action.flags | SA_SIGINFO) & ~(unsigned long)SA_RESETHAND;
    } else if (number == settings.snapshot_signal ||
               number == host.halt_signal || /* glibc's posix_spawn() leaves it ignored */
               (action.handler == (uintptr_t)SIG_DFL && catches_default(number))) {
        action =
            (Action){(uintptr_t)signal_entry, SA_SIGINFO | SA_ONSTACK | SA_RESTART | RESTORER_FLAG,
                     signal_return, ~(SignalSet)0};
    }
    return action;
}

static long install(int number, const Action *action)
{
    const Action real = action_for_kernel(number, *action);
    actions[number] = *action;
    const long result = kernel_action(number, &real, NULL);
    intercepted &= ~signal_bit(number);
    if (result == 0 && real.handler == (uintptr_t)signal_entry)
        intercepted |= signal_bit(number);
    return result;
}

void intercept_signal(int number)
{
    Action current = {0};
    if (kernel_action(number, NULL, &current) != 0 || current.handler == (uintptr_t)signal_entry)
        return;
    /* Installing "ignore" again would discard a pending signal. */
    if (action_for_kernel(number, current).handler == (uintptr_t)signal_entry)
        install(number, &current);
}

static bool is_reserved(int number)
{
    return number == SIGKILL || host.reserved_signals & signal_bit(number);
}

void start_signals(void)
{
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if (!is_reserved(number))
            intercept_signal(number);
}

static uintptr_t kernel_handler(int number)
{
    Action current = {0};
    kernel_action(number, NULL, &current);
    return current.handler;
}

void reset_signals(void)
{
    for (int number = 1; number <= LAST_SIGNAL && is_first_process(); number++)
        if (kernel_handler(number) == (uintptr_t)signal_entry)
            install(number, &actions[number]);
}

bool has_kernel_handler(int number)
{
    return is_function(kernel_handler(number));
}

bool has_unseen_handler(void)
{
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        const uintptr_t handler = is_reserved(number) ? (uintptr_t)SIG_IGN : kernel_handler(number);
        /* libc's own handlers, as for gprof, return. And abort() resets its signal. */
        const bool is_of_libc = handler >= host.libc_start && handler < host.libc_end;
        if (is_function(handler) ? handler != (uintptr_t)signal_entry && !is_of_libc
                                 : handler == (uintptr_t)SIG_DFL && number != SIGABRT &&
                                       intercepted & signal_bit(number))
            return true;
    }
    return false;
}

long change_action(int number, const Action *wanted, Action *old)
{
    if (!is_awake())
        return kernel_action(number, wanted, old);
    Action next = wanted ? *wanted : (Action){0}, previous = {0};
    next.mask &= ~(signal_bit(SIGKILL) | signal_bit(SIGSTOP));
    next.flags &= KERNEL_FLAGS;
    const SignalSet mask = lock_core();
    long result = kernel_action(number, NULL, &previous);
    if (result == 0 && previous.handler == (uintptr_t)signal_entry)
        previous = actions[number];
    if (result == 0 && wanted) {
        /* Code that asked the kernel itself may be putting our own handler back. */
        const bool as_is = is_borrowing_memory() || next.handler == (uintptr_t)signal_entry;
        result = as_is ? kernel_action(number, &next, NULL) : install(number, &next);
    }
    unlock_core(mask);
    if (result == 0 && old)
        *old = previous;
    return result;
}

uintptr_t take_handler(int number)
{
    if (!(actions[number].flags & SA_RESETHAND))
        return actions[number].handler;
    const SignalSet mask = lock_core();
    Action action = actions[number];
    const uintptr_t handler = action.handler;
    if (is_function(handler) && !is_borrowing_memory()) {
        action.handler = (uintptr_t)SIG_DFL;
        install(number, &action);
    }
    unlock_core(mask);
    return handler;
}

void restore_default_action(int number)
{
    kernel_action(number, &(Action){0}, NULL);
}
