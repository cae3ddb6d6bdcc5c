#include "asmrewrite/modes/budget/long_runs.h"

#include <stdlib.h>

/* A run without a check may end one way through a unit and begin another, which may lead into a
 * loop that pays late. The rest is slack for instructions that no code may come between. */
enum {
    LONGEST_RUN = (ICC_LONGEST_UNCHECKED - ICC_LARGEST_INSTALMENT) / 2 - 100
};

typedef struct {
    const Program *program;
    const Unit *unit;
    const BlockCounter *blocks;
    const uint32_t *edge_counters;
    const int32_t *weights; /* by counter */
    bool *needs_check;
} Finder;

static bool checks_budget(const Finder *finder, uint32_t counter)
{
    return counter != NO_INDEX && finder->weights[counter] > 0;
}

/* Takes and returns the longest run since a check. */
static uint32_t check_within(const Finder *finder, uint32_t index, uint32_t run)
{
    const Block *block = &finder->program->blocks.at[index];
    const BlockCounter *placed = &finder->blocks[index];
    for (uint32_t i = block->first_instruction; i < block->instruction_end; i++, run++) {
        const Instruction *instruction = &finder->program->instructions.at[i];
        if (i == placed->spot && checks_budget(finder, placed->counter)) {
            run = 0;
        } else if (run >= LONGEST_RUN && instruction->open_before && !instruction->glued) {
            finder->needs_check[i] = true;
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

/* A budget is checked wherever the total grows, and so on every cycle. What is left of the graph
 * has an order, in which its long paths get further checks. */
static void check_long_runs(const Finder *finder)
{
    const Unit *unit = finder->unit;
    const uint32_t count = vertex_of(unit, unit->node_count);
    Links links = {0};
    uint32_t *waits = NEW(uint32_t, count), *runs = NEW(uint32_t, count);
    VEC_EACH(edge, unit->edges) {
        if (edge->way.from == ICC_OUTSIDE || edge->way.to == ICC_OUTSIDE ||
            checks_budget(finder, finder->edge_counters[edge - unit->edges.at]))
            continue;
        const Link link = {vertex_of(unit, edge->way.from), vertex_of(unit, edge->way.to)};
        VEC_PUSH(links, link);
        waits[link.to]++;
    }
    const Neighbours successors = successors_in(&links, count);
    /* A block with a check comes twice: first for the run that follows, last for the one before. */
    Indexes ready = {0}, checked = {0};
    for (uint32_t i = 0; i < count; i++) {
        const bool has_check = i < unit->blocks.count &&
                               checks_budget(finder, finder->blocks[unit->blocks.at[i]].counter);
        if (has_check)
            VEC_PUSH(checked, i);
        if (has_check || !waits[i])
            VEC_PUSH(ready, i);
        waits[i] += has_check;
    }
    while (ready.count) {
        const uint32_t from = ready.at[--ready.count];
        const uint32_t run = from < unit->blocks.count
                                 ? check_within(finder, unit->blocks.at[from], runs[from])
                                 : runs[from];
        EACH_NEIGHBOUR(to, successors, from) {
            runs[*to] = run > runs[*to] ? run : runs[*to];
            if (--waits[*to] == 0)
                VEC_PUSH(ready, *to);
        }
    }
    VEC_EACH(index, checked)
        check_within(finder, unit->blocks.at[*index], runs[*index]);
    neighbours_free(&successors);
    free(links.at);
    free(ready.at);
    free(checked.at);
    free(waits);
    free(runs);
}

const bool *find_long_runs(const Program *program, const Placement *placement,
                           const Weights *weights)
{
    bool *needs_check = NEW(bool, program->instructions.count);
    for (uint32_t i = 0; i < program->units.count; i++)
        check_long_runs(&(Finder){program, &program->units.at[i], placement->blocks,
                                  placement->units[i].of_edge, weights->units[i].of_counter,
                                  needs_check});
    return needs_check;
}
