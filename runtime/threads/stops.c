#include "runtime/threads/stops.h"

#include "runtime/code/locate.h"
#include "runtime/core/reasons.h"
#include "runtime/files/live_file.h"
#include "runtime/system/arena.h"
#include "runtime/threads/to_modes.h"

static bool grow_stops(Thread *thread)
{
    const size_t capacity = 2 * thread->stop_capacity + PAGE_BYTES / sizeof(Stop);
    Stop *stops = map_pages(capacity * sizeof *stops);
    if (!stops)
        return false;
    for (size_t i = 0; i < thread->stop_capacity; i++)
        stops[i] = thread->stops[i];
    thread->stops = stops;
    thread->stop_capacity = capacity;
    return true;
}

static Stop *find_stop(Thread *thread, CodeAddress address)
{
    /* A handler that returns cancels its own entry, so the table is short and the newest match. */
    for (size_t i = thread->stop_count; i-- > 0;)
        if (thread->stops[i].address.module == address.module &&
            thread->stops[i].address.offset == address.offset)
            return &thread->stops[i];
    if (thread->stop_count == thread->stop_capacity && !grow_stops(thread))
        return NULL;
    thread->stops[thread->stop_count].address = address;
    thread->stops[thread->stop_count].count = 0;
    return &thread->stops[thread->stop_count++];
}

static volatile uint64_t *words_of(const Thread *thread, const Module *module, const IccPlan *plan)
{
    return (uint64_t *)(module->image.counters + thread->distance) + first_counter(module, plan);
}

volatile uint64_t *loop_entry_at(const Thread *thread, CodeAddress address)
{
    if (!thread)
        return NULL;
    const IccPlace place = locate(address);
    return place.loop.entry ? words_of(thread, address.module, place.plan) + place.loop.entry
                            : NULL;
}

static void settle_loop(const Thread *thread, CodeAddress address, const Registers *registers,
                        int64_t count)
{
    const IccPlace place = locate(address);
    if (!place.loop.step)
        return;
    volatile uint64_t *words = words_of(thread, address.module, place.plan);
    const uint64_t start = place.holds_distance || !place.loop.entry ? 0 : words[place.loop.entry];
    words[place.loop.counter] +=
        (uint64_t)count * (registers->at[place.loop.general_register] - start);
}

static void mirror_stop(const Thread *thread, Stop *stop)
{
    const Module *module = stop->address.module;
    if (!thread->record || !module->is_in_live_file)
        return;
    if (!stop->record)
        stop->record = add_live_record(ICC_LIVE_STOP, &(IccLiveStop){.thread = thread->live_number},
                                       sizeof(IccLiveStop), NULL);
    if (!stop->record)
        return;
    stop->record->module = module->live_number;
    stop->record->address = stop->address.offset;
    stop->record->count = stop->count;
}

void mirror_stops(Thread *thread)
{
    for (size_t i = 0; i < thread->stop_capacity; i++)
        thread->stops[i].record = NULL;
    for (size_t i = 0; i < thread->stop_count; i++)
        mirror_stop(thread, &thread->stops[i]);
}

void add_stop(Thread *thread, const Position *position, int64_t count)
{
    const CodeAddress address = position->address;
    if (!thread || !address.module)
        return;
    thread->stop_changes++;
    modes_add_stop(thread, position, count);
    settle_loop(thread, address, &position->registers, count);
    Stop *stop = find_stop(thread, address);
    if (!stop) {
        mark_inexact(REASON_NO_MEMORY);
        return;
    }
    stop->count += count;
    mirror_stop(thread, stop);
    if (stop->count)
        return;
    /* Its record waits past the end of the table, for the next stop. */
    const Stop spent = *stop;
    *stop = thread->stops[thread->stop_count - 1];
    thread->stops[--thread->stop_count] = spent;
}
