/* A signal that strikes here abandons the work, and its handler starts it again: see leave_hook().
 * So until signals are blocked, this file calls no other, and does nothing that may not be done
 * twice. It is compiled in order, and without the register that points to the hook's stack. */
#include "runtime/modes/hooks/server.h"

#include "runtime/core/process.h"
#include "runtime/counting/attach.h"
#include "runtime/modes/budget/budget.h"
#include "runtime/modes/call_graph/call_sites.h"
#include "runtime/threads/stops.h"

#ifdef __aarch64__
#include "runtime/modes/hooks/aarch64/server_cpu.h"
#else
#include "runtime/modes/hooks/x86_64/server_cpu.h"
#endif

__asm__(".pushsection .text\n.globl hook_server_start\n.hidden hook_server_start\n"
        "hook_server_start:\n.popsection");

enum {
    LONGEST_OPENING = 256, /* from the start of a function to its hook */
    LOCKED_STACK_BYTES = 2048,
};

typedef struct {
    uint8_t kind; /* see hook_kinds.h */
    Module *module;
    uintptr_t pc, sp, frame_pointer;
    bool is_locked; /* without that, each step below may give up by returning false */
    Thread *thread;
    Calls *calls;
    RunningTotal *total;
    int64_t now;
    Site *site;
} Work;

INLINE void describe_work(Work *work, const Image *image, uintptr_t pc, uintptr_t stack_above)
{
    work->pc = pc;
    work->kind = hook_kind(pc);
    work->sp = hooked_sp(work->kind, stack_above);
    work->module = image->module;
    work->is_locked = false;
}

INLINE bool activate_total(Work *work)
{
    RunningTotal *total = work->total;
    if (total->calls) {
        work->now = hook_total(total) + total->offset;
        return true;
    }
    if (work->is_locked)
        work->now = sum_of_totals(work->thread, true);
    else if (!try_sum_of_totals(work->thread, true, &work->now))
        return false;
    total->offset = work->now - hook_total(total);
    if (!work->calls->handler_count)
        total->calls = work->calls;
    return true;
}

INLINE bool find_site(Work *work)
{
    const uintptr_t return_address = unsigned_address(*(const uintptr_t *)work->sp);
    Site *site = *site_list(work->calls, work->pc, return_address);
    while (site && ((site->pc != work->pc && site->pc != -work->pc) ||
                    site->return_address != return_address ||
                    site->caller != work->calls->top->site->callee))
        site = site->next;
    if (!site && work->is_locked)
        site = add_site(work->calls, work->pc, return_address);
    work->site = site;
    return site != NULL;
}

/* Whether the innermost function's last act was a jump to the one that is being entered. */
INLINE bool has_jumped_here(const Work *work, bool *answer)
{
    Site *site = work->site;
    const Module *module = work->calls->top->site->callee->module;
    const bool is_there = module == work->module || module->state == MODULE_LOADED;
    const int64_t note = is_there ? total_of(work->thread, module)->jump : 0;
    if (note >= ICC_JUMP_TO_COUNTED) {
        *answer = note == ICC_JUMP_TO_COUNTED || work->pc - (uintptr_t)note < LONGEST_OPENING;
        return true;
    }
    if (note != site->jump_here && note != site->jump_elsewhere) {
        if (!work->is_locked)
            return false;
        *(is_named_by(site->callee, note) ? &site->jump_here : &site->jump_elsewhere) = note;
    }
    *answer = note == site->jump_here;
    return true;
}

/* Whether the innermost frame's return address is still in place. If the program has switched
 * stacks, that place may be gone, so the kernel is asked first. */
INLINE bool holds_return_address(const Work *work, bool *answer)
{
    Calls *calls = work->calls;
    const Frame *top = calls->top;
    const uintptr_t lowest = lowest_return_place(top->sp, work->sp);
    const uintptr_t page = top->sp / SMALLEST_PAGE_BYTES, from = work->sp / SMALLEST_PAGE_BYTES;
    *answer = false;
    if (page != from &&
        (page != calls->readable_page || from != calls->readable_from || calls->has_lost_track)) {
        if (!work->is_locked)
            return false;
        calls->readable_page = 0;
        for (uintptr_t at = lowest / SMALLEST_PAGE_BYTES; at <= page; at++)
            if (!is_readable((const void *)(at * SMALLEST_PAGE_BYTES)))
                return true;
        calls->readable_page = page;
        calls->readable_from = from;
    }
    for (const uintptr_t *place = (const uintptr_t *)top->sp + RETURN_PLACES_ABOVE;
         (uintptr_t)place >= lowest && !*answer; place--)
        *answer = unsigned_address(*place) == top->site->return_address;
#ifdef __aarch64__
    if (*answer &&
        !is_on_frame_chain(work->frame_pointer, lowest, top->sp, top->site->return_address))
        calls->has_frameless_call = true;
#endif
    return true;
}

/* Uncounted code says nothing when it takes control back, so its calls may find ended frames. */
INLINE bool is_top_active(const Work *work, bool *answer)
{
    const Frame *top = work->calls->top;
    *answer = work->site->pc == work->pc || top->sp >= OUTERMOST_SP;
    if (*answer || (top->sp == work->sp && top->site->return_address != work->site->return_address))
        return true;
    return top->sp == work->sp ? has_jumped_here(work, answer) : holds_return_address(work, answer);
}

INLINE bool prepare_arrival(Work *work)
{
    Calls *calls = work->calls;
    for (bool is_active;; leave_frames_below(calls, calls->top->sp + 1, work->now)) {
        if (!find_site(work) || !is_top_active(work, &is_active))
            return false;
        /* With a link register, a caller may share its stack pointer with its callee. */
        if (RETURN_PLACES_ABOVE > 0 && is_active && calls->top->sp == work->sp &&
            calls->top->site->return_address != work->site->return_address)
            calls->has_frameless_call = true;
        if (is_active)
            return calls->top < calls->end || (work->is_locked && make_room(calls));
    }
}

static bool prepare(Work *work)
{
    Calls *calls = work->calls = work->thread->modes.calls;
    work->total = total_of(work->thread, work->module);
    work->site = NULL;
    if (!calls || !activate_total(work))
        return false;
    if (work->sp < calls->low || work->sp > calls->high) {
        if (!work->is_locked)
            return false;
        leave_other_stacks(calls, work->sp, work->now);
        activate_total(work); /* it could not be active in a handler */
    }
    leave_frames_below(calls, work->sp, work->now);
    if (work->kind == ICC_HOOK_ARRIVE || work->kind == ICC_HOOK_ARRIVE_FAR)
        return prepare_arrival(work);
    /* Hand-written code may also return from a part of itself. */
    const uintptr_t depth = calls->top->sp - work->sp;
    if ((work->kind == ICC_HOOK_RETURN && depth) ||
        (work->kind == ICC_HOOK_RETURN_FAR && depth > SMALLEST_PAGE_BYTES &&
         calls->top->sp < OUTERMOST_SP))
        calls->has_lost_track = true;
    return true;
}

/* Signals must be blocked. */
static bool prepare_with_lock(Work *work, const Registers *registers)
{
    notice_fork();
    Thread *thread = work->thread = attach_thread();
    if (!thread)
        return false;
    /* Whoever has the lock may read this thread while it waits. */
    const Position position = {code_address(work->pc), *registers};
    add_stop(thread, &position, 1);
    const SignalSet mask = lock_core();
    settle_modules();
    if (work->kind == ICC_HOOK_SPEND_FAR && !renew_budget(thread)) {
        unlock_core(mask);
        stop_at_limit(work->pc);
    }
    add_stop(thread, &position, -1);
    work->is_locked = work->kind != ICC_HOOK_SPEND_FAR &&
                      (thread->modes.calls || (thread->modes.calls = new_calls()));
    if (work->is_locked) {
        drop_stale_sites(thread->modes.calls);
        total_of(thread, work->module)->thread = thread;
    }
    const bool is_prepared = work->is_locked && prepare(work);
    unlock_core(mask);
    return is_prepared;
}

INLINE bool prepare_without_lock(Work *work, Thread *thread)
{
    work->thread = thread;
    return thread && work->kind != ICC_HOOK_SPEND_FAR && prepare(work);
}

HookAnswer serve_hook(Thread *thread, const Image *image, const uintptr_t *stack)
{
    Work work;
    describe_work(&work, image, stack[0], (uintptr_t)(stack + 1));
#ifdef __aarch64__
    work.frame_pointer = kept_frame_pointer(stack);
#endif
    if (prepare_without_lock(&work, thread))
        return (HookAnswer){work.site, work.calls};

    /* With signals blocked, a stack overflow would go unreported. */
    (void)*((const volatile char *)stack - LOCKED_STACK_BYTES);
    const SignalSet all = ~(SignalSet)0;
    SignalSet mask = 0;
    KERNEL(rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof mask);
    const uintptr_t flags = set_flags_for_calls();
    const Registers registers = saved_registers(stack);
    const bool is_prepared = prepare_with_lock(&work, &registers);
    restore_flags(flags);
    KERNEL(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    return is_prepared ? (HookAnswer){work.site, work.calls} : (HookAnswer){0};
}

void run_hook(const Image *image, uintptr_t pc, uintptr_t stack_above, const Registers *registers)
{
    Work work;
    describe_work(&work, image, pc, stack_above);
#ifdef __aarch64__
    work.frame_pointer = frame_pointer_in(registers);
#endif
    const RunningTotal *total =
        (const RunningTotal *)((uintptr_t)image->modes.total + (uintptr_t)counter_distance());
    if (!prepare_without_lock(&work, total->thread) && !prepare_with_lock(&work, registers))
        return;
    work.calls->top_before_return = work.calls->top;
    if (work.site)
        enter_frame(work.calls, work.site, work.sp, work.now);
    else if (work.kind != ICC_HOOK_RESUME_FAR)
        leave_frames_below(work.calls, work.sp + 1, work.now);
    work.total->jump = 0;
}

__asm__(".pushsection .text\n.globl hook_server_end\n.hidden hook_server_end\n"
        "hook_server_end:\n.popsection");
