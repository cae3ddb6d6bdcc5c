#include "report/profile/live/live_counts.h"

#include <stdlib.h>

enum {
    READINGS = 8
};

/* Weeks in one loop. A counter that claims more was spoilt. */
#define MOST_TRIPS ((int64_t)1 << 52)

static uint64_t drift_between(const uint64_t *before, const uint64_t *after, uint32_t count)
{
    uint64_t drift = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t up = after[i] - before[i], step = up < -up ? up : -up;
        drift = step > drift ? step : drift;
    }
    return drift;
}

/* Counts are differences of counters, so those of a plan must be of one moment. Failing two equal
 * readings, take the one that the next differs least from: we were not preempted during it. */
static bool read_steadily(LiveSolver *solver, const LiveCounters *counters, const LivePlan *plan,
                          uint64_t *best)
{
    if (!solver->is_running)
        return live_read_counters(solver->live, counters, plan, best);
    const uint32_t count = plan->unpacked->plan->counter_count;
    uint64_t *first = NEW(uint64_t, 2 * (size_t)count), *second = first + count;
    uint64_t least = UINT64_MAX;
    bool is_read = true;
    for (int i = 0; i < READINGS && least && is_read; i++) {
        is_read = live_read_counters(solver->live, counters, plan, first) &&
                  live_read_counters(solver->live, counters, plan, second);
        const uint64_t drift = drift_between(first, second, count);
        if (drift < least) {
            least = drift;
            memcpy(best, first, count * sizeof *best);
        }
    }
    solver->has_moved |= least != 0;
    free(first);
    return is_read;
}

static int64_t settle(const LiveSolver *solver, int64_t count)
{
    return count < 0 && !solver->is_whole ? 0 : count;
}

static uint32_t add_flows(Buffer *out, const LiveSolver *solver, const Solved *solved)
{
    uint32_t count = 0;
    VEC_EACH(flow, solved->flows)
        if (settle(solver, flow->flow)) {
            buffer_add(out, flow, sizeof *flow);
            count++;
        }
    return count;
}

/* Each block's flow, as it is and as it is shown. A damaged plan may give a block several. */
typedef struct {
    uint64_t solved, settled;
} BlockFlow;

static BlockFlow *flows_of_blocks(const LiveSolver *solver, const IccUnit *unit,
                                  const Solved *solved)
{
    BlockFlow *blocks = NEW(BlockFlow, icc_table_size(unit, ICC_BLOCKS));
    VEC_EACH(flow, solved->flows)
        if (flow->arc < icc_table_size(unit, ICC_BLOCKS)) {
            blocks[flow->arc].solved += (uint64_t)flow->flow;
            blocks[flow->arc].settled += (uint64_t)settle(solver, flow->flow);
        }
    return blocks;
}

/* What the corrections add to each instruction. Damaged figures may wrap around. */
static uint64_t *spread_corrections(const IccUnit *unit, const Solved *solved)
{
    uint64_t *changes = NEW(uint64_t, icc_table_size(unit, ICC_INSTRUCTIONS));
    VEC_EACH(fix, solved->corrections)
        for (uint32_t i = 0; i < fix->instruction_count; i++)
            changes[fix->first_instruction + i] += (uint64_t)fix->change;
    return changes;
}

/* Settles each instruction, adds it to the total, and corrects it where it leaves its block. */
static uint32_t add_corrections(Buffer *out, LiveSolver *solver, const LiveModule *module,
                                const IccUnit *unit, const Solved *solved)
{
    const IccBlock *blocks = icc_table(unit, ICC_BLOCKS);
    const IccInstruction *instructions = icc_table(unit, ICC_INSTRUCTIONS);
    uint64_t *changes = spread_corrections(unit, solved);
    BlockFlow *flows = flows_of_blocks(solver, unit, solved);
    uint32_t count = 0;
    for (uint32_t b = 0; b < icc_table_size(unit, ICC_BLOCKS); b++) {
        const uint32_t first = blocks[b].first_instruction;
        for (uint32_t i = first; i < first + blocks[b].instruction_count; i++) {
            const uint64_t hits = (uint64_t)settle(solver, (int64_t)(flows[b].solved + changes[i]));
            const IccCorrection fix = {i, 1, (int64_t)(hits - flows[b].settled)};
            solver->total += linker_keeps(instructions[i], module->record->flags) ? hits : 0;
            if (fix.change) {
                buffer_add(out, &fix, sizeof fix);
                count++;
            }
        }
    }
    free(changes);
    free(flows);
    return count;
}

static void add_unit_counts(Buffer *out, LiveSolver *solver, const LiveModule *module,
                            const Unpacked *plan, const IccEvidence *evidence, uint32_t number)
{
    if (!icc_has_run(plan->plan, evidence))
        return;
    const Solved solved = solve_plan(plan, evidence);
    IccCountsRecord record = {.unit = number};
    const size_t start = begin_record(out, ICC_RECORD_COUNTS);
    buffer_add(out, &record, sizeof record);
    record.flow_count = add_flows(out, solver, &solved);
    record.correction_count = add_corrections(out, solver, module, plan->unit, &solved);
    memcpy(out->at + start, &record, sizeof record);
    end_record(out, start);
    free(solved.flows.at);
    free(solved.corrections.at);
}

static const LiveCounters *counters_of(const LiveThread *thread, uint32_t module)
{
    VEC_EACH(counters, thread->counters)
        if (counters->module == module)
            return counters;
    return NULL;
}

bool add_live_counts(Buffer *out, LiveSolver *solver, const LiveThread *thread)
{
    bool is_read = true;
    uint32_t first_unit = 0;
    for (uint32_t m = 0; m < solver->live->modules.count; m++) {
        const LiveModule *module = &solver->live->modules.at[m];
        const LiveCounters *counters = counters_of(thread, m);
        const bool may_have_run = counters || thread->stops.count;
        for (uint32_t p = 0; p < module->plans.count && may_have_run && is_read; p++) {
            const LivePlan *plan = &module->plans.at[p];
            uint64_t *values = NEW(uint64_t, plan->unpacked->plan->counter_count);
            is_read = !counters || read_steadily(solver, counters, plan, values);
            const IccEvidence evidence = {values, thread->stops.at, thread->stops.count,
                                          MOST_TRIPS};
            add_unit_counts(out, solver, module, plan->unpacked, &evidence, first_unit + p);
            free(values);
        }
        first_unit += module->plans.count;
    }
    return is_read;
}
