#include "runtime/modes/call_graph/frames.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"

#include <sys/mman.h>

enum {
    FIRST_ROOM = 1024,
    /* Reserved at once, so that frames never move under a thread that reads them. */
    MOST_FRAMES = 4 * 1024 * 1024,
};

Calls *new_calls(void)
{
    const size_t size = sizeof(Calls) + (MOST_FRAMES + 1) * sizeof(Frame);
    Calls *calls = map_pages(size);
    if (!calls) {
        mark_inexact(REASON_NO_MEMORY);
        return NULL;
    }
    KERNEL(madvise, calls, size, MADV_NOHUGEPAGE);
    calls->top = calls->top_before_return = calls->bottom = (Frame *)(calls + 1);
    *calls->bottom = (Frame){WALL_SP, .site = &calls->no_site};
    calls->end = calls->bottom + FIRST_ROOM;
    calls->frame_mask = calls->high = UINTPTR_MAX;
    return calls;
}

void enter_frame(Calls *calls, const Site *site, uintptr_t sp, int64_t now)
{
    const int64_t sum = site->pair->sums.instructions;
    calls->top[1] =
        (Frame){sp | site->sp_bits, site, sum - now, site->callee->sums.instructions - sum};
    site->pair->sums.calls++;
    calls->top++;
}

/* Tail calls make a run of frames that all end together, and may go on for ever. Only each pair's
 * first frame in a run adds anything, and the last says which function runs. */
static void fold_tail_calls(Calls *calls)
{
    Frame *kept = calls->bottom;
    for (const Frame *frame = kept + 1; frame <= calls->top; frame++) {
        calls->run_count += frame->sp != kept->sp;
        const bool is_last = frame == calls->top || frame[1].sp != frame->sp;
        Pair *pair = frame->sp == WALL_SP ? NULL : frame->site->pair;
        if (pair && pair->run == calls->run_count && !is_last)
            continue;
        if (pair)
            pair->run = calls->run_count;
        *++kept = *frame;
    }
    calls->top = kept;
}

bool make_room(Calls *calls)
{
    if (calls->top < calls->end)
        return true;
    const ptrdiff_t room = calls->end - calls->bottom;
    if (room == MOST_FRAMES && reason_text(REASON_DEEP_CALLS))
        return false;
    fold_tail_calls(calls);
    if (calls->top - calls->bottom > room / 2 && room < MOST_FRAMES)
        calls->end += room;
    if (calls->top == calls->end)
        mark_inexact(REASON_DEEP_CALLS);
    return calls->top < calls->end;
}

bool enter_handler(Calls *calls, uintptr_t low, uintptr_t high)
{
    if (!make_room(calls))
        return false;
    calls->top[1] = (Frame){WALL_SP, calls->top->site, (int64_t)calls->low, (int64_t)calls->high};
    calls->top++;
    calls->low = low;
    calls->high = high;
    calls->handler_count++;
    calls->frame_mask = 0;
    return true;
}

void leave_handler(Calls *calls, int64_t now)
{
    leave_frames_below(calls, WALL_SP, now);
    calls->low = (uintptr_t)calls->top->base;
    calls->high = (uintptr_t)calls->top->excess;
    calls->top--;
    calls->frame_mask = --calls->handler_count ? 0 : UINTPTR_MAX;
}

void leave_other_stacks(Calls *calls, uintptr_t sp, int64_t now)
{
    while (sp < calls->low || sp > calls->high)
        leave_handler(calls, now);
}

void leave_all_frames(Calls *calls, int64_t now)
{
    while (calls->handler_count)
        leave_handler(calls, now);
    leave_frames_below(calls, WALL_SP, now);
}
