#include "runtime/modes/total/running_total.h"

#include "runtime/code/locate.h"

int64_t sum_of_totals(const Thread *thread, bool rests)
{
    int64_t count = 0;
    for (const CounterCopy *copy = thread->copies; copy; copy = copy->next) {
        const uint64_t *live = live_counts(thread, copy);
        if (live)
            count += read_total(total_in(live, copy->module));
        if (live && rests)
            rest_total(total_in(live, copy->module));
        if (copy->retired)
            count += read_total(total_in(copy->retired, copy->module));
    }
    return count;
}

int64_t captured_total(void)
{
    int64_t count = 0;
    EACH_MODULE(module)
        count += read_total(total_in(module->captured, module));
    return count;
}

void idle_totals(const Thread *thread, const Module *module)
{
    for (const CounterCopy *copy = thread->copies; copy; copy = copy->next) {
        if (!copy->live || (module && copy->module != module))
            continue;
        RunningTotal *total = total_in(copy->live, copy->module);
        for (size_t i = 0; i < ICC_PARTIAL_SUMS; i++)
            total->partial_sums[i] -= FAR_FROM_ZERO;
        total->bias += ICC_PARTIAL_SUMS * FAR_FROM_ZERO;
    }
}

void wait_for_total_readers(void)
{
    /* A signal handler may have taken a reader away for good. */
    enum {
        MOST_PAUSES = 1000
    };
    int pauses = 0;
    EACH_THREAD(thread)
    while (thread->modes.is_reading_totals && pauses++ < MOST_PAUSES)
        pause_briefly();
}

static bool keeps_total(CodeAddress address)
{
    return address.module && address.module->flags_of_any_plan & ICC_PLAN_TOTAL;
}

static const IccPending *find_pending(CodeAddress address, IccPlace *place)
{
    *place = keeps_total(address) ? locate(address) : (IccPlace){0};
    if (!place->plan || !place->plan->pending.count)
        return NULL;
    return (const IccPending *)icc_plan_table(place->plan, place->plan->pending) + place->range;
}

int64_t pending_at(const Thread *thread, CodeAddress address, const Registers *registers)
{
    IccPlace place;
    const IccPending *pending = find_pending(address, &place);
    if (!pending)
        return 0;
    const IccRange *range =
        (const IccRange *)icc_plan_table(place.plan, place.plan->ranges) + place.range;
    const uint32_t done = place.instruction - (range->instruction & ~ICC_RANGE_ORIGINAL);
    const int64_t fixed = (int64_t)pending->instructions + done +
                          (address.module->is_executable ? pending->more_in_executable : 0);
    if (!pending->owes_trips)
        return fixed;
    const IccInduction *induction = induction_at(place);
    return fixed + icc_owed_by(induction, registers->at[induction->general_register],
                               total_of(thread, address.module)->mark);
}

bool has_returned_at(CodeAddress address)
{
    IccPlace place;
    const IccPending *pending = find_pending(address, &place);
    return pending && pending->has_returned;
}

volatile uint64_t *mark_at(const Thread *thread, CodeAddress address)
{
    return thread && keeps_total(address) ? &total_of(thread, address.module)->mark : NULL;
}

void correct_mark(const Thread *thread, CodeAddress address, const Registers *registers)
{
    IccPlace place;
    const IccPending *pending = thread ? find_pending(address, &place) : NULL;
    if (!pending || !pending->owes_trips)
        return;
    const IccInduction *induction = induction_at(place);
    RunningTotal *total = total_of(thread, address.module);
    const uint64_t value = registers->at[induction->general_register];
    const int64_t owed = icc_owed_by(induction, value, total->mark);
    if (induction->lead && (owed < 0 || owed > ICC_LARGEST_INSTALMENT))
        total->mark = value + (uint64_t)induction->lead;
}
