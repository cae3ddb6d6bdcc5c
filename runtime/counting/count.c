#include "runtime/counting/count.h"

#include "runtime/code/tally.h"
#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/counting/capture.h"
#include "runtime/threads/copies.h"
#include "runtime/threads/to_modes.h"

/* Memory that is kept from one count to the next. */
typedef struct {
    Arena arena;
    void *at;
    size_t size;
} Room;

static void *make_room(Room *room, size_t size)
{
    if (!room->at || size > room->size) {
        release(&room->arena);
        room->size = 2 * size;
        room->at = allocate(&room->arena, room->size);
    }
    if (!room->at)
        mark_inexact(REASON_NO_MEMORY);
    return room->at;
}

static int64_t count_module(const Module *module, const uint64_t *counters, const IccStop *stops,
                            size_t stop_count)
{
    static Room flows, surplus, corrections;
    int64_t total = 0;
    EACH_PLAN(plan, module) {
        const IccUnit *unit = icc_plan_unit(plan);
        IccSolution solution = {
            .flows = make_room(&flows, icc_arc_count(unit) * sizeof(int64_t)),
            .surplus = make_room(&surplus, unit->node_count * sizeof(int64_t)),
            .corrections = make_room(&corrections, stop_count * sizeof(IccCorrection)),
        };
        const IccEvidence evidence = {counters + first_counter(module, plan), stops, stop_count,
                                      INT64_MAX};
        if (solution.flows && solution.surplus && solution.corrections &&
            icc_solve(plan, &evidence, &solution))
            total += unit_total(module, unit, &solution);
    }
    return total;
}

static const IccStop *place(const Stop *stops, size_t count)
{
    static Room room;
    IccStop *placed = make_room(&room, count * sizeof *placed);
    for (size_t i = 0; placed && i < count; i++)
        placed[i] = (IccStop){locate(stops[i].address), stops[i].count};
    return placed;
}

/* A call takes the thread out of the flow graph, so its counters balance as they stand. */
static int64_t count_still_thread(Thread *thread)
{
    static Room copy;
    int64_t total = 0;
    if (modes_count(thread, true, &total))
        return total;
    const IccStop *stops = place(thread->stops, thread->stop_count);
    EACH_MODULE(module) {
        uint64_t *counters = make_room(&copy, module->image.counter_bytes);
        if (!stops || !counters)
            break;
        read_counts(thread, module, counters);
        total += count_module(module, counters, stops, thread->stop_count);
    }
    return total;
}

int64_t thread_instructions(Thread *thread)
{
    return count_still_thread(thread) - thread->count_of_others;
}

bool try_thread_instructions(int64_t *count)
{
    Thread *thread = is_fork_unnoticed() ? NULL : thread_in_use();
    if (!thread || !modes_count(thread, false, count))
        return false;
    *count -= thread->count_of_others;
    return true;
}

void restart_count(Thread *thread, int64_t count)
{
    thread->count_of_others = (thread->occupants ? count_still_thread(thread) : 0) - count;
}

static int64_t count_halted_thread(Thread *thread, Arena *scratch)
{
    const Capture capture = capture_thread(thread, scratch);
    const IccStop *stops = place(capture.stops, capture.stop_count);
    int64_t total = 0;
    for (const Module *module = modules; stops && module; module = module->next)
        total += count_module(module, module->captured, stops, capture.stop_count);
    return total;
}

int64_t process_instructions(void)
{
    Arena scratch = {0};
    bool has_room = true;
    int64_t total = 0;
    EACH_MODULE(module) {
        module->captured = allocate(&scratch, module->image.counter_bytes);
        has_room &= module->captured != NULL;
    }
    if (has_room) {
        halt_threads(true);
        EACH_THREAD(thread)
        if (thread->occupants)
            total += count_halted_thread(thread, &scratch);
        release_threads();
    } else {
        mark_inexact(REASON_NO_MEMORY);
    }
    release(&scratch);
    return total;
}
