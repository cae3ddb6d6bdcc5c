#include "report/call_graph/call_records.h"

#include <stdlib.h>

static const IccFunctionId no_function = {ICC_NO_UNIT, 0};

static Text ends_of(const IccPairRecord *pair)
{
    return (Text){(const char *)pair, offsetof(IccPairRecord, calls)};
}

static void add_pair(PairSums *sums, IccPairRecord added, const uint32_t *unit_numbers)
{
    if (added.caller.unit == ICC_NO_UNIT)
        added.caller = no_function;
    else
        added.caller.unit = unit_numbers[added.caller.unit];
    added.callee.unit = unit_numbers[added.callee.unit];

    const uint32_t known = names_find(&sums->by_ends, ends_of(&added));
    if (known != NO_INDEX) {
        sums->list.at[known]->calls += added.calls;
        sums->list.at[known]->instructions += added.instructions;
        return;
    }
    IccPairRecord *copy = NEW(IccPairRecord, 1);
    *copy = added;
    *names_slot(&sums->by_ends, ends_of(copy)) = sums->list.count;
    VEC_PUSH(sums->list, copy);
}

static void count_processes(CallRecords *records, const Profile *profile)
{
    bool *ran = NEW(bool, profile->threads.count);
    VEC_EACH(counts, profile->counts)
        ran[counts->thread] |= counts->flow_count || counts->correction_count;
    VEC_EACH(process, profile->processes) {
        if (!memchr(ran + process->first_thread, true, process->thread_count))
            continue;
        records->processes_with += process->has_call_graph;
        records->processes_without += !process->has_call_graph;
        records->processes_lost += !process->has_call_graph && process->has_lost_call_graph;
    }
    free(ran);
}

void call_records_add(CallRecords *records, const Profile *profile, const uint32_t *unit_numbers)
{
    VEC_EACH(pair, profile->pairs)
        add_pair(&records->pairs, *pair->record, unit_numbers);
    VEC_EACH(inclusive, profile->inclusives)
        add_pair(&records->inclusives,
                 (IccPairRecord){no_function, inclusive->record->function, 0,
                                 inclusive->record->instructions},
                 unit_numbers);
    count_processes(records, profile);
}

static void sums_free(PairSums *sums)
{
    VEC_EACH(pair, sums->list)
        free(*pair);
    free((void *)sums->list.at);
    names_free(&sums->by_ends);
}

void call_records_free(CallRecords *records)
{
    sums_free(&records->pairs);
    sums_free(&records->inclusives);
}
