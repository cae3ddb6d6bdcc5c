#include "runtime/meter.h"

#include "runtime/locate.h"

int64_t running_total(const Slot *slot, bool rests)
{
    int64_t count = 0;
    for (const Shadow *shadow = slot->shadows; shadow; shadow = shadow->next) {
        const uint64_t *live = live_counts(slot, shadow);
        if (live)
            count += read_meter(meter_in(live, shadow->module));
        if (live && rests)
            rest_meter(meter_in(live, shadow->module));
        if (shadow->retired)
            count += read_meter(meter_in(shadow->retired, shadow->module));
    }
    return count;
}

int64_t captured_total(void)
{
    int64_t count = 0;
    EACH_MODULE(module)
        count += read_meter(meter_in(module->captured, module));
    return count;
}

void idle_meters(const Slot *slot, const Module *module)
{
    for (const Shadow *shadow = slot->shadows; shadow; shadow = shadow->next) {
        if (!shadow->live || (module && shadow->module != module))
            continue;
        Meter *meter = meter_in(shadow->live, shadow->module);
        for (size_t i = 0; i < ICC_PARTIAL_SUMS; i++)
            meter->lanes[i] -= FAR_FROM_ZERO;
        meter->bias += ICC_PARTIAL_SUMS * FAR_FROM_ZERO;
    }
}

void wait_for_meter_readers(void)
{
    /* A signal handler may have taken a reader away for good. */
    enum {
        MOST_PAUSES = 1000
    };
    int pauses = 0;
    EACH_SLOT(slot)
        while (slot->is_reading_meters && pauses++ < MOST_PAUSES)
            pause_briefly();
}

static bool keeps_total(CodeAddress address)
{
    return address.module && address.module->flags_of_any_plan & ICC_PLAN_TOTAL;
}

static const IccPending *find_lag(CodeAddress address, IccPlace *place)
{
    *place = keeps_total(address) ? locate(address) : (IccPlace){0};
    if (!place->plan || !place->plan->pending.count)
        return NULL;
    return (const IccPending *)icc_plan_table(place->plan, place->plan->pending) + place->range;
}

int64_t lag_at(const Slot *slot, CodeAddress address, const Registers *registers)
{
    IccPlace place;
    const IccPending *lag = find_lag(address, &place);
    if (!lag)
        return 0;
    const IccRange *span =
        (const IccRange *)icc_plan_table(place.plan, place.plan->ranges) + place.range;
    const uint32_t done = place.instruction - (span->instruction & ~ICC_RANGE_ORIGINAL);
    const int64_t fixed = (int64_t)lag->instructions + done +
                          (address.module->is_executable ? lag->more_in_executable : 0);
    if (!lag->owes_trips)
        return fixed;
    const IccInduction *stride = stride_at(place);
    return fixed + icc_owed_by(stride, registers->at[stride->general_register],
                               meter_of(slot, address.module)->mark);
}

bool has_returned_at(CodeAddress address)
{
    IccPlace place;
    const IccPending *lag = find_lag(address, &place);
    return lag && lag->has_returned;
}

volatile uint64_t *mark_at(const Slot *slot, CodeAddress address)
{
    return slot && keeps_total(address) ? &meter_of(slot, address.module)->mark : NULL;
}

void correct_mark(const Slot *slot, CodeAddress address, const Registers *registers)
{
    IccPlace place;
    const IccPending *lag = slot ? find_lag(address, &place) : NULL;
    if (!lag || !lag->owes_trips)
        return;
    const IccInduction *stride = stride_at(place);
    Meter *meter = meter_of(slot, address.module);
    const uint64_t value = registers->at[stride->general_register];
    const int64_t owed = icc_owed_by(stride, value, meter->mark);
    if (stride->lead && (owed < 0 || owed > ICC_LARGEST_INSTALMENT))
        meter->mark = value + (uint64_t)stride->lead;
}
