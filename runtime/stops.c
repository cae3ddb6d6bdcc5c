#include "runtime/stops.h"

#include "runtime/doubts.h"
#include "runtime/live.h"
#include "runtime/locate.h"
#include "runtime/meter.h"

static bool grow_stops(Slot *slot)
{
    const size_t capacity = 2 * slot->stop_capacity + PAGE_BYTES / sizeof(Stop);
    Stop *stops = map_pages(capacity * sizeof *stops);
    if (!stops)
        return false;
    for (size_t i = 0; i < slot->stop_capacity; i++)
        stops[i] = slot->stops[i];
    slot->stops = stops;
    slot->stop_capacity = capacity;
    return true;
}

static Stop *find_stop(Slot *slot, CodeAddress address)
{
    /* A handler that returns cancels its own entry, so the table is short and the newest match. */
    for (size_t i = slot->stop_count; i-- > 0;)
        if (slot->stops[i].address.module == address.module &&
            slot->stops[i].address.offset == address.offset)
            return &slot->stops[i];
    if (slot->stop_count == slot->stop_capacity && !grow_stops(slot))
        return NULL;
    slot->stops[slot->stop_count].address = address;
    slot->stops[slot->stop_count].count = 0;
    return &slot->stops[slot->stop_count++];
}

static volatile uint64_t *words_of(const Slot *slot, const Module *module, const IccPlan *plan)
{
    return (uint64_t *)(module->image.counters + slot->distance) + first_counter(module, plan);
}

volatile uint64_t *loop_entry_at(const Slot *slot, CodeAddress address)
{
    const IccPlace place = slot ? locate(address) : (IccPlace){0};
    const IccInduction *stride = stride_at(place);
    return stride ? words_of(slot, address.module, place.plan) + stride->entry : NULL;
}

static void settle_loop(const Slot *slot, CodeAddress address, const Registers *registers,
                        int64_t count)
{
    const IccPlace place = locate(address);
    const IccInduction *stride = stride_at(place);
    if (!stride)
        return;
    volatile uint64_t *words = words_of(slot, address.module, place.plan);
    const uint64_t start = stride->holds_distance ? 0 : words[stride->entry];
    words[stride->counter] += (uint64_t)count * (registers->at[stride->general_register] - start);
}

static void mirror_stop(const Slot *slot, Stop *stop)
{
    const Module *module = stop->address.module;
    if (!slot->record || !module->is_in_live_file)
        return;
    if (!stop->record)
        stop->record = add_live_record(ICC_LIVE_STOP, &(IccLiveStop){.thread = slot->live_number},
                                       sizeof(IccLiveStop), NULL);
    if (!stop->record)
        return;
    stop->record->module = module->live_number;
    stop->record->address = stop->address.offset;
    stop->record->count = stop->count;
}

void mirror_stops(Slot *slot)
{
    for (size_t i = 0; i < slot->stop_capacity; i++)
        slot->stops[i].record = NULL;
    for (size_t i = 0; i < slot->stop_count; i++)
        mirror_stop(slot, &slot->stops[i]);
}

void add_stop(Slot *slot, CodeAddress address, const Registers *registers, int64_t count)
{
    if (!slot || !address.module)
        return;
    slot->stop_changes++;
    const int64_t lag = lag_at(slot, address, registers);
    if (lag)
        meter_of(slot, address.module)->lanes[0] += count * lag;
    settle_loop(slot, address, registers, count);
    Stop *stop = find_stop(slot, address);
    if (!stop) {
        raise_doubt(DOUBT_NO_MEMORY);
        return;
    }
    stop->count += count;
    mirror_stop(slot, stop);
    if (stop->count)
        return;
    /* Its record waits past the end of the table, for the next stop. */
    const Stop spent = *stop;
    *stop = slot->stops[slot->stop_count - 1];
    slot->stops[--slot->stop_count] = spent;
}
