#include "runtime/modes/call_graph/handler_frames.h"

#include "runtime/core/process.h"
#include "runtime/modes/call_graph/frames.h"

/* Also sends the next hook to the server. */
static int64_t count_now(Thread *thread)
{
    int64_t now;
    if (try_sum_of_totals(thread, true, &now))
        return now;
    const SignalSet mask = lock_core();
    now = sum_of_totals(thread, true);
    unlock_core(mask);
    return now;
}

static bool is_returning(const ucontext_t *context)
{
    return has_returned_at(code_address(context_pc(context)));
}

HandlerFrame begin_handler(Thread *thread, const ucontext_t *interrupted, const ucontext_t *own)
{
    Calls *calls = thread ? thread->modes.calls : NULL;
    if (!calls)
        return (HandlerFrame){0};
    HandlerFrame frame = {.calls = calls};
    /* The return has not run yet, and may never. */
    if (is_returning(interrupted) && calls->top_before_return > calls->top) {
        calls->top = calls->top_before_return;
        frame.returning_sp = calls->top->sp;
    }
    const int64_t now = count_now(thread);
    leave_other_stacks(calls, context_sp(interrupted), now);
    leave_frames_below(calls, context_frame_floor(interrupted), now);
    frame.outer_handlers = calls->handler_count;
    const Callee *function = calls->top->site->callee;
    if (function && function->module->state == MODULE_LOADED) {
        frame.total = total_of(thread, function->module);
        frame.jump = frame.total->jump;
    }
    const uintptr_t base = (uintptr_t)own->uc_stack.ss_sp;
    enter_handler(calls, (uintptr_t)own - base < own->uc_stack.ss_size ? base : 0, (uintptr_t)own);
    return frame;
}

void end_handler(Thread *thread, const HandlerFrame *frame)
{
    Calls *calls = thread ? thread->modes.calls : NULL;
    if (!calls || calls != frame->calls)
        return;
    const int64_t now = count_now(thread);
    while (calls->handler_count > frame->outer_handlers)
        leave_handler(calls, now);
    if (frame->jump)
        frame->total->jump = frame->jump;
}

void resume_return(Thread *thread, const ucontext_t *resumed, const HandlerFrame *frame)
{
    Calls *calls = thread ? thread->modes.calls : NULL;
    if (!calls || !is_returning(resumed))
        return;
    calls->top_before_return = calls->top;
    if (frame->returning_sp)
        leave_frames_below(calls, frame->returning_sp + 1, count_now(thread));
}
