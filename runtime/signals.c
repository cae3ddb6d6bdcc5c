#include "runtime/signals.h"

#include "runtime/capture.h"
#include "runtime/handler_frames.h"
#include "runtime/live.h"
#include "runtime/meter.h"
#include "runtime/mirror.h"
#include "runtime/process.h"
#include "runtime/report.h"
#include "runtime/settings.h"
#include "runtime/signal_names.h"
#include "runtime/stops.h"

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

static bool is_function(uintptr_t handler)
{
    return handler != (uintptr_t)SIG_DFL && handler != (uintptr_t)SIG_IGN;
}

static bool is_fatal_by_default(int number)
{
    const SignalSet harmless = signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) |
                               signal_bit(SIGWINCH) | signal_bit(SIGSTOP) | signal_bit(SIGTSTP) |
                               signal_bit(SIGTTIN) | signal_bit(SIGTTOU);
    return !(harmless & signal_bit(number));
}

/* These come again when their handler returns, as the instruction runs again. */
static bool is_fault_signal(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE;
}

static bool catches_default(int number)
{
    if (is_fault_signal(number) || number == HALT_SIGNAL)
        return true;
    return is_fatal_by_default(number) && !is_first_process();
}

static Action action_for_kernel(int number, Action action)
{
    if (is_function(action.handler)) {
        action.handler = (uintptr_t)signal_entry;
        action.flags = (action.flags | SA_SIGINFO) & ~(unsigned long)SA_RESETHAND;
    } else if (number == settings.snapshot_signal ||
               (action.handler == (uintptr_t)SIG_DFL && catches_default(number))) {
        action =
            (Action){(uintptr_t)signal_entry, SA_SIGINFO | SA_ONSTACK | SA_RESTART | HAS_RESTORER,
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
    return number == SIGKILL || number == CANCEL_SIGNAL || number == HALT_SIGNAL;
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

/* The handler to run for a signal that has arrived. */
static uintptr_t take_handler(int number)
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

/* Where a context stands in instrumented code. Nowhere, if a system call is under way. */
static CodeAddress resting_place(const ucontext_t *context)
{
    if (is_in_system_call_hook(context_pc(context)))
        return code_address(context_hooked_pc(context));
    const CodeAddress address = code_address(context_pc(context));
    return address.module && is_restarting(context) ? (CodeAddress){0} : address;
}

/* A word that the interrupted loop relies on, and that the handler's loops may overwrite. */
typedef struct {
    const volatile uint64_t *place;
    uint64_t value;
} SavedWord;

typedef struct {
    SavedWord entry, mark;
} SavedLoop;

static SavedWord save_word(const volatile uint64_t *place)
{
    return (SavedWord){place, place ? *place : 0};
}

static void restore_word(volatile uint64_t *place, SavedWord saved)
{
    if (place && place == saved.place)
        *place = saved.value;
}

static SavedLoop leave_graph(Slot *slot, const ucontext_t *context)
{
    const CodeAddress address = resting_place(context);
    const Registers registers = context_registers(context);
    add_stop(slot, address, &registers, 1);
    return (SavedLoop){save_word(loop_entry_at(slot, address)), save_word(mark_at(slot, address))};
}

static void enter_graph(Slot *slot, const ucontext_t *context, SavedLoop saved)
{
    const CodeAddress address = resting_place(context);
    const Registers registers = context_registers(context);
    restore_word(loop_entry_at(slot, address), saved.entry);
    restore_word(mark_at(slot, address), saved.mark);
    correct_mark(slot, address, &registers);
    add_stop(slot, address, &registers, -1);
}

static void report_at(IccEnding kind, int number, const ucontext_t *context)
{
    const uintptr_t pc = context_pc(context);
    report((Ending){kind, number, is_in_system_call_hook(pc) ? context_hooked_pc(context) : pc,
                    context_sp(context)});
}

/* The signal arrives again as the handler returns, so a core dump shows the original state. */
static void take_default_action(int number, const siginfo_t *info, ucontext_t *context)
{
    if (process_id() == 1 && !(is_fault_signal(number) && info->si_code > 0))
        return;
    if (is_fatal_by_default(number)) {
        report_at(ICC_ENDING_SIGNAL, number, outermost_context(context));
        kernel_action(number, &(Action){0}, NULL);
        const SignalSet all_others = ~signal_bit(number);
        memcpy(&context->uc_sigmask, &all_others, sizeof all_others);
    }
    /* Valgrind would take a queued fault for a crash of its own. */
    if (is_under_valgrind() ||
        KERNEL(rt_tgsigqueueinfo, process_id(), thread_id(), number, info) != 0)
        KERNEL(tgkill, process_id(), thread_id(), number);
}

/* If its handler returns, abort() restores the default action behind our back and raises the
 * signal again. Only the return address near the top of the stack tells it from raise(). */
static bool is_inside_abort(const siginfo_t *info, const ucontext_t *context)
{
    enum {
        ABORT_BYTES = 320
    };
    uintptr_t stack[24] = {0};
    if (info->si_code != SI_TKILL || !host.abort_function)
        return false;
    peek(stack, context_sp(context), sizeof stack);
    for (size_t i = 0; i < COUNT_OF(stack); i++)
        if (stack[i] > host.abort_function && stack[i] < host.abort_function + ABORT_BYTES)
            return true;
    return false;
}

/* `struck` is the module in which the signal found the thread, or NULL. */
static void run_handler(uintptr_t handler, int number, siginfo_t *info, ucontext_t *context,
                        SignalSet mask, const Module *struck)
{
    set_signal_mask(mask);
    if (host.is_plain)
        struck->image.call_handler(number, info, context, handler);
    else
        ((void (*)(int, siginfo_t *, void *))handler)(number, info, context);
    block_signals();
    notice_fork();
    /* The plain build makes the call twice too, unlike after a signal of the runtime's own. */
    ucontext_t *interrupted = outermost_context(context);
    if (code_address(context_pc(interrupted)).module)
        count_restart(interrupted);
}

static const Module *struck_module(const ucontext_t *context)
{
    const uintptr_t pc = context_pc(context);
    return code_address(is_in_system_call_hook(pc) ? context_hooked_pc(context) : pc).module;
}

/* Returns a handler that is still to be run, or 0. No unwinder knows the core's frames in a plain
 * host, so they are left first where the signal has not disturbed any count. */
static uintptr_t deliver(int number, siginfo_t *info, ucontext_t *context, SignalSet mask)
{
    const bool is_snapshot = number == settings.snapshot_signal;
    if (is_snapshot)
        report_at(ICC_ENDING_SNAPSHOT, number, outermost_context(context));
    const uintptr_t handler = take_handler(number);
    if (is_function(handler)) {
        const Module *struck = host.is_plain ? struck_module(outermost_context(context)) : NULL;
        if (host.is_plain && !struck)
            return handler;
        run_handler(handler, number, info, context, mask, struck);
        if (number == SIGABRT && is_inside_abort(info, outermost_context(context)))
            take_default_action(number, info, context);
    } else if (handler == (uintptr_t)SIG_DFL && !is_snapshot) {
        take_default_action(number, info, context);
    }
    return 0;
}

/* True if the signal only came of a counter whose page has been cut out of the live file. */
static bool survive_truncation(int number, const siginfo_t *info)
{
    const bool is_ours = number == SIGBUS && info->si_code == BUS_ADRERR &&
                         is_counter_address((uintptr_t)info->si_addr);
    if (is_ours || !is_live_file_intact()) {
        const SignalSet mask = lock_core();
        check_live_counters();
        unlock_core(mask);
    }
    return is_ours && is_readable((const void *)((uintptr_t)info->si_addr & ~(uintptr_t)7));
}

/* One unit of flow leaves the graph where the signal struck, and one enters where the thread
 * resumes. They cancel out unless the handler exits, jumps away or edits the context. */
uintptr_t handle_signal(int number, siginfo_t *info, ucontext_t *context, SignalSet mask)
{
    notice_fork();
    if (survive_truncation(number, info))
        return 0;
    Slot *slot = known_slot();
    ucontext_t *interrupted = outermost_context(context);
    leave_hook(interrupted, number == SIGSEGV && info->si_code > 0);
    const SavedLoop loop = leave_graph(slot, interrupted);
    const Interruption interruption = begin_handler(slot, interrupted, context);
    uintptr_t onward = 0;
    if (number == HALT_SIGNAL && is_halt_request(info)) {
        halt_until_released(slot);
    } else {
        if (!slot && !host.is_plain)
            attach_thread();
        onward = deliver(number, info, context, mask);
    }
    interrupted = outermost_context(context);
    if (!is_live_file_intact())
        unlock_core(lock_core());
    slot = slot ? known_slot() : NULL;
    end_handler(slot, &interruption);
    enter_graph(slot, interrupted, loop);
    resume_return(slot, interrupted, &interruption);
    if (code_address(context_pc(context)).module)
        refresh_bump(context);
    if (onward)
        set_signal_mask(mask);
    return onward;
}
