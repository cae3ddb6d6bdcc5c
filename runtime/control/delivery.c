#include "runtime/control/delivery.h"

#include "runtime/core/actions.h"
#include "runtime/core/process.h"
#include "runtime/core/settings.h"
#include "runtime/counting/attach.h"
#include "runtime/counting/capture.h"
#include "runtime/counting/mirror.h"
#include "runtime/files/live_file.h"
#include "runtime/modes/interruption.h"
#include "runtime/results/report.h"
#include "runtime/threads/copies.h"
#include "runtime/threads/stops.h"

/* Where a context stands in instrumented code. Nowhere, if a system call is under way. */
static CodeAddress resting_place(const ucontext_t *context)
{
    if (is_in_system_call_hook(context_pc(context)))
        return code_address(context_hooked_pc(context));
    const CodeAddress address = code_address(context_pc(context));
    return address.module && is_restarting(context) ? (CodeAddress){0} : address;
}

static Position position_of(const ucontext_t *context)
{
    return (Position){resting_place(context), context_registers(context)};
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
        restore_default_action(number);
        const SignalSet all_others = ~signal_bit(number);
        memcpy(&context->uc_sigmask, &all_others, sizeof all_others);
    }
    /* Valgrind or QEMU would take a queued fault for a crash of its own. */
    if (is_emulated() || KERNEL(rt_tgsigqueueinfo, process_id(), thread_id(), number, info) != 0)
        KERNEL(tgkill, process_id(), thread_id(), number);
}

/* In a plain host, `struck` is the module in which the signal found the thread. Else it is NULL. */
static void run_handler(uintptr_t handler, int number, siginfo_t *info, ucontext_t *context,
                        SignalSet mask, const Module *struck)
{
    set_signal_mask(mask);
    if (struck)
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
        if (number == SIGABRT && host.is_aborting &&
            host.is_aborting(info, outermost_context(context)))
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

/* One stop is added where the signal struck, and one taken away where the thread resumes. They
 * cancel out unless the handler exits, jumps away or edits the context. */
uintptr_t handle_signal(int number, siginfo_t *info, ucontext_t *context, SignalSet mask)
{
    notice_fork();
    if (survive_truncation(number, info))
        return 0;
    Thread *thread = known_thread();
    ucontext_t *interrupted = outermost_context(context);
    modes_leave_hook(interrupted, number == SIGSEGV && info->si_code > 0);
    Position position = position_of(interrupted);
    add_stop(thread, &position, 1);
    const SavedWord loop_entry = save_word(loop_entry_at(thread, position.address));
    const Interruption interruption = modes_begin_handler(thread, &position, interrupted, context);

    uintptr_t onward = 0;
    if (number == host.halt_signal && is_halt_request(info)) {
        halt_until_released(thread);
    } else {
        if (!thread && !host.is_plain)
            attach_thread();
        onward = deliver(number, info, context, mask);
    }

    interrupted = outermost_context(context);
    if (!is_live_file_intact())
        unlock_core(lock_core());
    thread = thread ? known_thread() : NULL;
    position = position_of(interrupted);
    modes_end_handler(thread, &position, &interruption);
    restore_word(loop_entry_at(thread, position.address), loop_entry);
    add_stop(thread, &position, -1);
    modes_resume(thread, interrupted, &interruption);
    if (code_address(context_pc(context)).module)
        refresh_increment(context, is_counter_address);
    if (onward)
        set_signal_mask(mask);
    return onward;
}
