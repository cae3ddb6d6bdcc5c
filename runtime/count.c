#include "runtime/count.h"

#include "runtime/capture.h"
#include "runtime/doubts.h"
#include "runtime/meter.h"
#include "runtime/process.h"
#include "runtime/tally.h"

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
        raise_doubt(DOUBT_NO_MEMORY);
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
static int64_t count_still_slot(const Slot *slot)
{
    static Room copy;
    if (is_in_every_plan(ICC_PLAN_TOTAL))
        return running_total(slot, false);
    const IccStop *stops = place(slot->stops, slot->stop_count);
    int64_t total = 0;
    EACH_MODULE(module) {
        uint64_t *counters = make_room(&copy, module->image.counter_bytes);
        if (!stops || !counters)
            break;
        read_counts(slot, module, counters);
        total += count_module(module, counters, stops, slot->stop_count);
    }
    return total;
}

int64_t thread_instructions(const Slot *slot)
{
    return count_still_slot(slot) - slot->count_of_others;
}

bool try_thread_instructions(int64_t *count)
{
    Slot *slot = is_in_every_plan(ICC_PLAN_TOTAL) && !is_fork_unnoticed() ? slot_in_use() : NULL;
    if (!slot || !try_running_total(slot, false, count))
        return false;
    *count -= slot->count_of_others;
    return true;
}

void restart_count(Slot *slot, int64_t count)
{
    slot->count_of_others = (slot->thread_count ? count_still_slot(slot) : 0) - count;
}

static int64_t count_halted_slot(Slot *slot, Arena *scratch)
{
    const Capture capture = capture_slot(slot, scratch);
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
        EACH_SLOT(slot)
            if (slot->thread_count)
                total += count_halted_slot(slot, &scratch);
        release_threads();
    } else {
        raise_doubt(DOUBT_NO_MEMORY);
    }
    release(&scratch);
    return total;
}
