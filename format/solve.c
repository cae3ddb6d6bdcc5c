#include "format/solve.h"

#include <string.h>

/* The index of the last of `count` ascending keys, `spacing` bytes apart, that is at most `limit`.
 */
static uint32_t last_at_most(const uint32_t *keys, size_t spacing, uint32_t count, uint32_t limit)
{
    uint32_t low = 0;
    for (uint32_t high = count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys[middle * (spacing / sizeof *keys)] <= limit)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t icc_block_of_instruction(const IccUnit *unit, uint32_t instruction)
{
    const IccBlock *blocks = icc_table(unit, ICC_BLOCKS);
    return last_at_most(&blocks->first_instruction, sizeof *blocks,
                        icc_table_size(unit, ICC_BLOCKS), instruction);
}

uint32_t icc_function_of_block(const IccUnit *unit, uint32_t block)
{
    const IccFunction *functions = icc_table(unit, ICC_FUNCTIONS);
    uint32_t function = last_at_most(&functions->first_block, sizeof *functions,
                                     icc_table_size(unit, ICC_FUNCTIONS), block);
    while (function > 0 && functions[function].block_count == 0)
        function--;
    return function;
}

static IccPlace locate_in_section(const IccPlan *plan, const IccCodeSection *section,
                                  uint32_t offset, bool in_executable)
{
    const uint32_t *starts =
        (const uint32_t *)icc_plan_table(plan, plan->range_offsets) + section->first_range;
    const uint32_t index = last_at_most(starts, sizeof *starts, section->range_count, offset);
    const IccRange *range =
        (const IccRange *)icc_plan_table(plan, plan->ranges) + section->first_range + index;
    IccPlace place = {plan, range->node, range->instruction & ~ICC_RANGE_ORIGINAL,
                      section->first_range + index, (range->instruction & ICC_RANGE_ORIGINAL) != 0};
    if (!place.is_original)
        return place;
    const IccUnit *unit = icc_plan_unit(plan);
    const IccInstruction *instructions = icc_table(unit, ICC_INSTRUCTIONS);
    const uint32_t count = icc_table_size(unit, ICC_INSTRUCTIONS);
    for (int64_t next = starts[index]; place.instruction < count; place.instruction++) {
        next += instructions[place.instruction].length;
        const bool may_shift = in_executable && place.instruction + 1 < count;
        if (offset <
            next + (may_shift ? icc_shift_in_executable(instructions[place.instruction + 1]) : 0))
            break;
    }
    return place;
}

IccPlace icc_locate(const IccPlan *plan, uintptr_t address, bool in_executable)
{
    const IccCodeSection *sections = icc_plan_table(plan, plan->sections);
    for (uint32_t i = 0; i < plan->sections.count; i++) {
        const uintptr_t offset = address - icc_resolve(&sections[i].start);
        if (offset < sections[i].size && sections[i].range_count)
            return locate_in_section(plan, &sections[i], (uint32_t)offset, in_executable);
    }
    return (IccPlace){0};
}

/* Damaged counters may wrap around. */
static void add_surplus(IccSolution *solution, uint32_t node, uint64_t flow)
{
    solution->surplus[node] = (int64_t)((uint64_t)solution->surplus[node] + flow);
}

static void apply_stop(const IccUnit *unit, const IccStop *stop, IccSolution *solution)
{
    const uint32_t node = stop->place.node;
    const int64_t count = stop->count;
    add_surplus(solution, node, -(uint64_t)count);
    add_surplus(solution, ICC_OUTSIDE, (uint64_t)count);
    if (node == ICC_OUTSIDE || node > 2 * icc_table_size(unit, ICC_BLOCKS))
        return;
    const uint32_t index = (node - 1) / 2;
    const IccBlock *block = (const IccBlock *)icc_table(unit, ICC_BLOCKS) + index;
    const uint32_t first = block->first_instruction, end = first + block->instruction_count;
    uint32_t next = stop->place.instruction;
    next = next < first ? first : next > end ? end : next;
    const IccCorrection correction = node == ICC_BLOCK_START(index)
                                         ? (IccCorrection){first, next - first, count}
                                         : (IccCorrection){next, end - next, -count};
    if (correction.instruction_count && count)
        solution->corrections[solution->correction_count++] = correction;
}

static void set_flow(IccSolution *solution, uint32_t arc, IccEdge ends, uint64_t flow)
{
    solution->flows[arc] = (int64_t)flow;
    add_surplus(solution, ends.from, -flow);
    add_surplus(solution, ends.to, flow);
}

static bool has_run(const IccPlan *plan, const IccEvidence *evidence)
{
    for (uint32_t i = 0; i < plan->counted.count; i++)
        if (evidence->counters[i])
            return true;
    for (size_t i = 0; i < evidence->stop_count; i++)
        if (evidence->stops[i].place.plan == plan)
            return true;
    return false;
}

/* A signal handler that the runtime did not follow may have run the same loop, and spoilt the sum.
 */
static int64_t trips_in(int64_t distance, int64_t step, int64_t most_trips)
{
    const bool is_sound = distance != INT64_MIN && distance % step == 0 && distance / step >= 0 &&
                          distance / step <= most_trips;
    return is_sound ? distance / step : -1;
}

static void set_counted_flows(const IccPlan *plan, const IccEvidence *evidence,
                              IccSolution *solution)
{
    const uint32_t *counted = icc_plan_table(plan, plan->counted);
    const IccInduction *induction = icc_plan_table(plan, plan->inductions),
                       *end = induction + plan->inductions.count;
    for (uint32_t i = 0; i < plan->counted.count; i++) {
        while (induction < end && induction->counter < i)
            induction++;
        uint64_t flow = evidence->counters[i];
        if (induction < end && induction->counter == i)
            flow = (uint64_t)trips_in((int64_t)flow, induction->step, evidence->most_trips);
        set_flow(solution, counted[i], icc_arc(icc_plan_unit(plan), counted[i]), flow);
    }
}

bool icc_solve(const IccPlan *plan, const IccEvidence *evidence, IccSolution *solution)
{
    if (!has_run(plan, evidence))
        return false;
    const IccUnit *unit = icc_plan_unit(plan);
    memset(solution->flows, 0, icc_arc_count(unit) * sizeof *solution->flows);
    memset(solution->surplus, 0, unit->node_count * sizeof *solution->surplus);
    solution->correction_count = 0;
    for (size_t i = 0; i < evidence->stop_count; i++)
        if (evidence->stops[i].place.plan == plan)
            apply_stop(unit, &evidence->stops[i], solution);
    set_counted_flows(plan, evidence, solution);

    const uint32_t *derived = icc_plan_table(plan, plan->derived);
    for (uint32_t i = 0; i < plan->derived.count; i++) {
        const uint32_t arc = derived[i] >> 1;
        const IccEdge ends = icc_arc(unit, arc);
        set_flow(solution, arc, ends,
                 derived[i] & 1 ? -(uint64_t)solution->surplus[ends.to]
                                : (uint64_t)solution->surplus[ends.from]);
    }
    return true;
}
