/* Makes a running total of the counters (Ball, 1994). Arcs of the spanning tree add nothing, so at
 * each node the total lags the true count by a constant, which is 0 outside. A counted arc adds its
 * own instructions, and makes up the difference between the lags at its ends. */
#include "asmrewrite/model/program.h"

#include <stdlib.h>

/* A run without a check may end one way through a unit and begin another, which may lead into a
 * loop that pays late. The rest is slack for instructions that no code may come between. */
enum {
    LONGEST_RUN = (ICC_LONGEST_UNCHECKED - ICC_LARGEST_INSTALMENT) / 2 - 100,
    HEAVIEST_LATE_TRIP = ICC_LARGEST_INSTALMENT / 4,
};

static int32_t instructions_on(const Program *program, const Unit *unit, uint32_t arc)
{
    return arc < unit->blocks.count ? (int32_t)length_of(&program->blocks.at[unit->blocks.at[arc]])
                                    : 0;
}

static void weigh_unit(const Program *program, Unit *unit)
{
    int32_t *lags = unit->lags = NEW(int32_t, unit->node_count);
    for (uint32_t i = unit->derived.count; i-- > 0;) {
        const uint32_t arc = unit->derived.at[i] >> 1;
        const Link ends = ends_of(unit, arc);
        if (unit->derived.at[i] & 1)
            lags[ends.to] = lags[ends.from] + instructions_on(program, unit, arc);
        else
            lags[ends.from] = lags[ends.to] - instructions_on(program, unit, arc);
    }
    unit->weights = NEW(int32_t, unit->counted.count);
    for (uint32_t i = 0; i < unit->counted.count; i++) {
        const uint32_t arc = unit->counted.at[i];
        const Link ends = ends_of(unit, arc);
        unit->weights[i] = instructions_on(program, unit, arc) + lags[ends.from] - lags[ends.to];
    }
}

static bool can_pay_late(const Program *program, const Unit *unit, const Block *block)
{
    if (!has_own_step(block) || !steps_by_power_of_two(&program->instructions.at[block->step]))
        return false;
    const int32_t weight = unit->weights[block->counter];
    const bool can_test = !(program->instructions.at[block->spot].live & program->target->flags);
    return weight > 0 && weight <= HEAVIEST_LATE_TRIP && (can_test || !program->job->modes.budget);
}

static bool checks_budget(const Unit *unit, uint32_t counter)
{
    return counter != NO_INDEX && unit->weights[counter] > 0;
}

/* Takes and returns the longest run since a check. */
static uint32_t check_within(Program *program, const Unit *unit, const Block *block, uint32_t run)
{
    for (uint32_t i = block->first_instruction; i < block->instruction_end; i++, run++) {
        Instruction *instruction = &program->instructions.at[i];
        if (i == block->spot && checks_budget(unit, block->counter)) {
            run = 0;
        } else if (run >= LONGEST_RUN && instruction->open_before && !instruction->glued) {
            instruction->checks_budget = true;
            run = 0;
        }
    }
    return run;
}

/* Blocks and then return junctions, in one row. */
static uint32_t vertex_of(const Unit *unit, uint32_t node)
{
    return node <= 2 * unit->blocks.count ? (node - 1) / 2 : node - 1 - unit->blocks.count;
}

/* NULL for a junction. */
static const Block *block_at(const Program *program, const Unit *unit, uint32_t vertex)
{
    return vertex < unit->blocks.count ? &program->blocks.at[unit->blocks.at[vertex]] : NULL;
}

/* A budget is checked wherever the total grows, and so on every cycle. What is left of the graph
 * has an order, in which its long paths get further checks. */
static void check_long_runs(Program *program, const Unit *unit)
{
    const uint32_t count = vertex_of(unit, unit->node_count);
    Links links = {0};
    uint32_t *waits = NEW(uint32_t, count), *runs = NEW(uint32_t, count);
    VEC_EACH(edge, unit->edges) {
        if (edge->arc.from == ICC_OUTSIDE || edge->arc.to == ICC_OUTSIDE ||
            checks_budget(unit, edge->counter))
            continue;
        const Link link = {vertex_of(unit, edge->arc.from), vertex_of(unit, edge->arc.to)};
        VEC_PUSH(links, link);
        waits[link.to]++;
    }
    const Neighbours successors = successors_in(&links, count);
    /* A block with a check comes twice: first for the run that follows, last for the one before. */
    Indexes ready = {0}, checked = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Block *block = block_at(program, unit, i);
        const bool has_check = block && checks_budget(unit, block->counter);
        if (has_check)
            VEC_PUSH(checked, i);
        if (has_check || !waits[i])
            VEC_PUSH(ready, i);
        waits[i] += has_check;
    }
    while (ready.count) {
        const uint32_t from = ready.at[--ready.count];
        const Block *block = block_at(program, unit, from);
        const uint32_t run = block ? check_within(program, unit, block, runs[from]) : runs[from];
        EACH_NEIGHBOUR(to, successors, from) {
            runs[*to] = run > runs[*to] ? run : runs[*to];
            if (--waits[*to] == 0)
                VEC_PUSH(ready, *to);
        }
    }
    VEC_EACH(index, checked)
        check_within(program, unit, block_at(program, unit, *index), runs[*index]);
    neighbours_free(&successors);
    free(links.at);
    free(ready.at);
    free(checked.at);
    free(waits);
    free(runs);
}

void weigh_counters(Program *program)
{
    if (!keeps_total(program))
        return;
    VEC_EACH(unit, program->units) {
        weigh_unit(program, unit);
        VEC_EACH(index, unit->blocks)
            program->blocks.at[*index].pays_late =
                can_pay_late(program, unit, &program->blocks.at[*index]);
        if (program->job->modes.budget)
            check_long_runs(program, unit);
    }
}
