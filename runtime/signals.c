#include "runtime/signals.h"

#include "runtime/capture.h"
#include "runtime/handler_frames.h"
#include "runtime/meter.h"
#include "runtime/process.h"
#include "runtime/report.h"
#include "runtime/settings.h"
#include "runtime/signal_names.h"

/* The kernel drops all others. The last is SA_EXPOSE_TAGBITS. */
#define KERNEL_FLAGS                                                                   \
    (SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | \
     SA_RESETHAND | HAS_RESTORER | 0x800)

/* What the program believes, for each signal whose real handler is signal_entry. */
static Action actions[LAST_SIGNAL + 1];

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

static bool catches_default(int number)
{
    /* A plain host would see our handlers, and process 1 dies of nothing but a crash. */
    if (is_crash_signal(number) || number == HALT_SIGNAL)
        return true;
    return is_fatal_by_default(number) && !host.is_plain && process_id() != 1;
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
    return kernel_action(number, &real, NULL);
}

void intercept_signal(int number)
{
    Action current = {0};
    if (kernel_action(number, NULL, &current) != 0 || current.handler == (uintptr_t)signal_entry)
        return;
    /* Installing "ignore" again would discard a pending signal. */
    const bool wanted = action_for_kernel(number, current).handler == (uintptr_t)signal_entry;
    if (wanted && !(host.is_plain && is_function(current.handler) && is_crash_signal(number)))
        install(number, &current);
}

void start_signals(void)
{
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        const bool reserved = number == SIGKILL || number == CANCEL_SIGNAL || number == HALT_SIGNAL;
        if (!reserved &&
            (!host.is_plain || is_crash_signal(number) || number == settings.snapshot_signal))
            intercept_signal(number);
    }
}

void __sanitizer_set_report_path(const char *path) __attribute__((weak));

bool has_unseen_handler(void)
{
    /* A sanitizer's own handlers end the program, or call ours. */
    if (host.is_plain || __sanitizer_set_report_path)
        return false;
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        /* libc's own handlers, for threads and for gprof, return. */
        if (number == CANCEL_SIGNAL || number == HALT_SIGNAL || number == SIGPROF)
            continue;
        Action current = {0};
        kernel_action(number, NULL, &current);
        if (is_function(current.handler) && current.handler != (uintptr_t)signal_entry)
            return true;
    }
    return false;
}

long change_action(int number, const Action *wanted, Action *old)
{
    if (!core_is_started())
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
    report(&(Ending){kind, number, is_in_system_call_hook(pc) ? context_hooked_pc(context) : pc,
                     context_sp(context)});
}

/* The signal arrives again as the handler returns, so a core dump shows the original state. */
static void take_default_action(int number, const siginfo_t *info, ucontext_t *context)
{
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

static void run_handler(uintptr_t handler, int number, siginfo_t *info, ucontext_t *context,
                        SignalSet mask)
{
    set_signal_mask(mask);
    ((void (*)(int, siginfo_t *, void *))handler)(number, info, context);
    block_signals();
    notice_fork();
    /* The plain build makes the call twice too, unlike after a signal of the runtime's own. */
    ucontext_t *interrupted = outermost_context(context);
    if (code_address(context_pc(interrupted)).module)
        count_restart(interrupted);
}

static void deliver(int number, siginfo_t *info, ucontext_t *context, SignalSet mask)
{
    const bool is_snapshot = number == settings.snapshot_signal;
    if (is_snapshot)
        report_at(ICC_ENDING_SNAPSHOT, number, outermost_context(context));
    const uintptr_t handler = take_handler(number);
    if (is_function(handler)) {
        run_handler(handler, number, info, context, mask);
        if (number == SIGABRT && is_inside_abort(info, outermost_context(context)))
            take_default_action(number, info, context);
    } else if (handler == (uintptr_t)SIG_DFL && !is_snapshot) {
        take_default_action(number, info, context);
    }
}

/* One unit of flow leaves the graph where the signal struck, and one enters where the thread
 * resumes. They cancel out unless the handler exits, jumps away or edits the context. */
void handle_signal(int number, siginfo_t *info, ucontext_t *context, SignalSet mask)
{
    notice_fork();
    Slot *slot = known_slot();
    ucontext_t *interrupted = outermost_context(context);
    leave_hook(interrupted, number == SIGSEGV && info->si_code > 0);
    const SavedLoop loop = leave_graph(slot, interrupted);
    const Interruption interruption = begin_handler(slot, interrupted, context);
    if (number == HALT_SIGNAL && is_halt_request(info)) {
        halt_until_released(slot);
    } else {
        if (!slot)
            attach_thread();
        deliver(number, info, context, mask);
    }
    interrupted = outermost_context(context);
    slot = slot ? known_slot() : NULL;
    end_handler(slot, &interruption);
    enter_graph(slot, interrupted, loop);
    resume_return(slot, interrupted, &interruption);
    if (code_address(context_pc(context)).module)
        refresh_bump(context);
}
