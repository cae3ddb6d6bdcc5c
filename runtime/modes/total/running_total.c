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

static IccPlace locate_with_total(CodeAddress address)
{
    const IccPlace place = keeps_total(address) ? locate(address) : (IccPlace){0};
    return place.plan && place.plan->flags & ICC_PLAN_TOTAL ? place : (IccPlace){0};
}

int64_t pending_at(const Thread *thread, CodeAddress address, const Registers *registers)
{
    const IccPlace place = locate_with_total(address);
    if (!place.plan)
        return 0;
    const int64_t fixed = (int64_t)place.pending.instructions +
                          (address.module->is_executable ? place.pending.more_in_executable : 0);
    if (!place.pending.owes_trips)
        return fixed;
    return fixed + icc_owed_by(&place.loop, registers->at[place.loop.general_register],
                               total_of(thread, address.module)->mark);
}

bool has_returned_at(CodeAddress address)
{
    return locate_with_total(address).pending.has_returned;
}

volatile uint64_t *mark_at(const Thread *thread, CodeAddress address)
{
    return thread && keeps_total(address) ? &total_of(thread, address.module)->mark : NULL;
}

void correct_mark(const Thread *thread, CodeAddress address, const Registers *registers)
{
    const IccPlace place = locate_with_total(address);
    if (!thread || !place.pending.owes_trips)
        return;
    const IccInduction *induction = &place.loop;
    RunningTotal *total = total_of(thread, address.module);
    const uint64_t value = registers->at[induction->general_register];
    const int64_t owed = icc_owed_by(induction, value, total->mark);
    if (induction->lead && (owed < 0 || owed > ICC_LARGEST_INSTALMENT))
        total->mark = value + (uint64_t)induction->lead;
}
