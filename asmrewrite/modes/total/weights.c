#include "asmrewrite/modes/total/weights.h"

#include "asmrewrite/modes/hook_calls.h"

enum {
    HEAVIEST_LATE_TRIP = ICC_LARGEST_INSTALMENT / 4,
};

static int32_t instructions_on(const Program *program, const Unit *unit, uint32_t arc)
{
    return arc < unit->blocks.count ? (int32_t)length_of(&program->blocks.at[unit->blocks.at[arc]])
                                    : 0;
}

static UnitWeights weigh_unit(const Program *program, const Unit *unit,
                              const UnitCounters *counters)
{
    int32_t *pending = NEW(int32_t, unit->node_count);
    for (uint32_t i = counters->derived.count; i-- > 0;) {
        const uint32_t arc = counters->derived.at[i].arc;
        const Link ends = ends_of(unit, arc);
        if (counters->derived.at[i].node == ends.to)
            pending[ends.to] = pending[ends.from] + instructions_on(program, unit, arc);
        else
            pending[ends.from] = pending[ends.to] - instructions_on(program, unit, arc);
    }
    int32_t *weights = NEW(int32_t, counters->counted.count);
    for (uint32_t i = 0; i < counters->counted.count; i++) {
        const uint32_t arc = counters->counted.at[i];
        const Link ends = ends_of(unit, arc);
        weights[i] = instructions_on(program, unit, arc) + pending[ends.from] - pending[ends.to];
    }
    return (UnitWeights){weights, pending};
}

Weights weigh_counters(const Program *program, const RegisterSet *live, const Placement *placement,
                       bool is_tested)
{
    UnitWeights *units = NEW(UnitWeights, program->units.count);
    bool *pays_late = NEW(bool, program->blocks.count);
    for (uint32_t i = 0; i < program->units.count; i++) {
        units[i] = weigh_unit(program, &program->units.at[i], &placement->units[i]);
        VEC_EACH(index, program->units.at[i].blocks) {
            const BlockCounter *block = &placement->blocks[*index];
            if (!holds_step(&program->blocks.at[*index], block->step) ||
                !steps_by_power_of_two(&program->instructions.at[block->step]))
                continue;
            const int32_t weight = units[i].of_counter[block->counter];
            pays_late[*index] = mode_target_of(program->target)->emit_mark && weight > 0 &&
                                weight <= HEAVIEST_LATE_TRIP &&
                                !(is_tested && live[block->spot] & program->target->flags);
        }
    }
    return (Weights){units, pays_late};
}

IccInduction weighed_induction(const Program *program, const Placement *placement,
                               const Weights *weights, uint32_t step)
{
    IccInduction induction = induction_of(program, placement, step);
    const uint32_t block = program->instructions.at[step].block;
    const uint32_t unit = index_of_unit(program, unit_of(program, &program->blocks.at[block]));
    if (weights->pays_late[block])
        induction.weight = weights->units[unit].of_counter[induction.counter];
    return induction;
}

IccPending pending_at(const Program *program, const Weights *weights, uint32_t unit,
                      const RangeStart *start)
{
    const Indexes *blocks = &program->units.at[unit].blocks;
    const Range range = start->range;
    IccPending pending = start->pending;
    pending.instructions += weights->units[unit].pending[range.node];
    if (range.node == ICC_OUTSIDE || range.node > 2 * blocks->count)
        return pending;
    const Block *block = &program->blocks.at[blocks->at[(range.node - 1) / 2]];
    const uint32_t at_node =
        block->first_number + (range.node == ICC_BLOCK_END(block->number) ? length_of(block) : 0);
    pending.instructions += (int32_t)range.instruction - (int32_t)at_node;
    pending.owes_trips = range.step != NO_INDEX && !range.has_paid &&
                         weights->pays_late[program->instructions.at[range.step].block];
    return pending;
}
