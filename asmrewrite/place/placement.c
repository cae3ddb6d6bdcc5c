#include "asmrewrite/place/placement.h"

#include "asmrewrite/analyse/liveness.h"

#include <math.h>
#include <stdlib.h>

/* Counting a taken branch adds a jump, in units of the cheapest counter. */
static const float DETOUR_COST = 1.5F;
static const float ALWAYS_COUNTED = -1, FIRST_CHOICE = 1e18F;

typedef struct {
    float cost; /* infinite if there is no room for a counter */
    uint32_t arc;
} Candidate;

typedef struct {
    const Program *program;
    const RegisterSet *live;
    const Estimate *estimates;
    BlockCounter *blocks;
} Placer;

/* Chooses the block's spot too. */
static float block_cost(const Placer *placer, uint32_t index)
{
    const Program *program = placer->program;
    const Block *block = &program->blocks.at[index];
    const bool has_step = holds_step(block, placer->blocks[index].step);
    if (has_step && !program->room.beside_steps)
        return ALWAYS_COUNTED;
    float best = INFINITY;
    for (uint32_t i = block->first_instruction; i < block->instruction_end && best > 1; i++) {
        const Instruction *instruction = &program->instructions.at[i];
        const float cost = program->target->increment_cost(placer->live[i]);
        if (instruction->open_before && !instruction->glued && cost < best) {
            best = cost;
            placer->blocks[index].spot = i;
        }
    }
    return has_step || (program->job->modes.every_block && isfinite(best))
               ? ALWAYS_COUNTED
               : best * placer->estimates[index].frequency;
}

static float edge_cost(const Placer *placer, const Edge *edge)
{
    const Program *program = placer->program;
    const Estimate *estimate = &placer->estimates[edge->block];
    const Block *block = &program->blocks.at[edge->block];
    const Instruction *last = last_of(program, block);
    /* Nothing gets past a trap, so this counter needs no code to stay at 0. */
    if (edge->way.kind == ICC_EDGE_LEAVE && is_pinned_trap(last))
        return 0;
    const uint32_t to = edge->way.kind == ICC_EDGE_JUMP ? block->taken : block->next;
    if (!last->open_after || last->glued_after ||
        (to != NO_INDEX && first_of(program, &program->blocks.at[to])->in_exclusive))
        return INFINITY;
    if (edge->way.kind == ICC_EDGE_FALL || edge->way.kind == ICC_EDGE_RESUME ||
        (edge->way.kind == ICC_EDGE_LEAVE && last->facts.control == CONTROL_NONE))
        return estimate->frequency * (1 - estimate->taken_share) *
               program->target->increment_cost(live_at_next(program, placer->live, block));
    if (edge->way.kind != ICC_EDGE_JUMP || last->facts.control != CONTROL_BRANCH ||
        block->taken == NO_INDEX || !last->open_before)
        return INFINITY;
    const RegisterSet live = placer->live[last->target];
    const bool has_detour =
        has_loop_code(&placer->blocks[edge->block], &placer->blocks[block->taken], program->room);
    return estimate->frequency * estimate->taken_share *
           (program->target->increment_cost(live) + (has_detour ? 0 : DETOUR_COST));
}

/* A killed thread loses the trips of a loop that a register counts. The tree joins such a loop by
 * its own arcs first, so that no count outside it depends on them. */
static bool is_inside_counted_loop(const Placer *placer, const Unit *unit, uint32_t arc)
{
    const Link ends = ends_of(unit, arc);
    if (ends.from - 1 >= 2 * unit->blocks.count || ends.to - 1 >= 2 * unit->blocks.count)
        return false;
    const uint32_t step = placer->blocks[unit->blocks.at[(ends.from - 1) / 2]].step;
    return step != NO_INDEX && step == placer->blocks[unit->blocks.at[(ends.to - 1) / 2]].step;
}

static float arc_cost(const Placer *placer, const Unit *unit, uint32_t arc)
{
    const float cost = arc < unit->blocks.count
                           ? block_cost(placer, unit->blocks.at[arc])
                           : edge_cost(placer, &unit->edges.at[arc - unit->blocks.count]);
    return cost < FIRST_CHOICE && is_inside_counted_loop(placer, unit, arc) ? cost * FIRST_CHOICE
                                                                            : cost;
}

/* Rises as the cost falls: the high bits of a positive float sort as the float does. */
static uint32_t rank_of(float cost)
{
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return cost < 0 ? UINT16_MAX : UINT16_MAX - (bits >> 15);
}

/* A radix sort, which keeps equals in their order. */
static void sort_dearest_first(Candidate *candidates, uint32_t count)
{
    Candidate *const spare = NEW(Candidate, count), *from = candidates, *to = spare;
    for (unsigned shift = 0; shift < 16; shift += 8, from = spare, to = candidates) {
        uint32_t starts[256 + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(rank_of(from[i].cost) >> shift & 0xff) + 1]++;
        for (size_t i = 1; i < COUNT_OF(starts); i++)
            starts[i] += starts[i - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[rank_of(from[i].cost) >> shift & 0xff]++] = from[i];
    }
    free(spare);
}

/* Strips the tree from its leaves inward. A node keeps the xor of its arcs: a leaf's only one. */
static void order_derived(const Unit *unit, UnitCounters *counters, const bool *in_tree,
                          uint32_t arc_count)
{
    uint32_t *degree = NEW(uint32_t, unit->node_count), *arcs = NEW(uint32_t, unit->node_count);
    for (uint32_t arc = 0; arc < arc_count; arc++) {
        if (!in_tree[arc])
            continue;
        const Link ends = ends_of(unit, arc);
        degree[ends.from]++, degree[ends.to]++;
        arcs[ends.from] ^= arc, arcs[ends.to] ^= arc;
    }
    for (uint32_t start = 1; start < unit->node_count; start++) {
        for (uint32_t leaf = start; leaf != ICC_OUTSIDE && degree[leaf] == 1;) {
            const uint32_t arc = arcs[leaf];
            const Link ends = ends_of(unit, arc);
            VEC_PUSH(counters->derived, (Derived){arc, leaf});
            degree[leaf] = 0;
            leaf = leaf == ends.to ? ends.from : ends.to;
            degree[leaf]--;
            arcs[leaf] ^= arc;
        }
    }
    free(degree);
    free(arcs);
}

/* In address order, so that the counters of a loop share cache lines. */
static void number_counters(const Placer *placer, const Unit *unit, UnitCounters *counters,
                            const bool *in_tree)
{
    const Block *blocks = placer->program->blocks.at;
    counters->of_edge = NEW(uint32_t, unit->edges.count);
    memset(counters->of_edge, 0xff, unit->edges.count * sizeof *counters->of_edge);
    VEC_EACH(index, unit->blocks) {
        const Block *block = &blocks[*index];
        if (!in_tree[block->number]) {
            placer->blocks[*index].counter = counters->counted.count;
            VEC_PUSH(counters->counted, block->number);
        }
        const uint32_t edges[] = {block->taken_edge, block->next_edge};
        for (size_t i = 0; i < COUNT_OF(edges); i++) {
            if (edges[i] == NO_INDEX || in_tree[unit->blocks.count + edges[i]])
                continue;
            counters->of_edge[edges[i]] = counters->counted.count;
            VEC_PUSH(counters->counted, unit->blocks.count + edges[i]);
        }
    }
    counters->word_count = counters->counted.count;
    VEC_EACH(index, unit->blocks)
        if (holds_step(&blocks[*index], placer->blocks[*index].step) &&
            !placer->blocks[*index].starts_at_zero)
            placer->blocks[*index].entry = counters->word_count++;
}

static bool place_in_unit(const Placer *placer, const Unit *unit, UnitCounters *counters)
{
    const uint32_t count = unit->blocks.count + unit->edges.count;
    Candidate *candidates = NEW(Candidate, count);
    /* Of equals, blocks come last and so get the counters: they have a choice of spots. */
    for (uint32_t arc = 0; arc < count; arc++)
        candidates[count - 1 - arc] = (Candidate){arc_cost(placer, unit, arc), arc};
    sort_dearest_first(candidates, count);

    uint32_t *sets = new_sets(unit->node_count);
    bool *in_tree = NEW(bool, count), has_room = true;
    for (const Candidate *at = candidates; at < candidates + count && at->cost >= 0; at++) {
        const Link ends = ends_of(unit, at->arc);
        in_tree[at->arc] = join_sets(sets, ends.from, ends.to);
        has_room &= in_tree[at->arc] || isfinite(at->cost);
    }
    number_counters(placer, unit, counters, in_tree);
    order_derived(unit, counters, in_tree, count);
    free(candidates);
    free(sets);
    free(in_tree);
    return has_room;
}

bool place_counters(const Program *program, const RegisterSet *live, const Estimate *estimates,
                    const Variable *variables, Placement *placement)
{
    const Placer placer = {program, live, estimates, NEW(BlockCounter, program->blocks.count)};
    UnitCounters *units = NEW(UnitCounters, program->units.count);
    *placement = (Placement){placer.blocks, units};
    for (uint32_t i = 0; i < program->blocks.count; i++)
        placer.blocks[i] = (BlockCounter){.counter = NO_INDEX,
                                          .step = variables[i].step,
                                          .starts_at_zero = variables[i].starts_at_zero};
    for (uint32_t i = 0; i < program->units.count; i++)
        if (!place_in_unit(&placer, &program->units.at[i], &units[i]))
            return false;
    return true;
}

IccInduction induction_of(const Program *program, const Placement *placement, uint32_t step)
{
    const Instruction *instruction = &program->instructions.at[step];
    const BlockCounter *block = &placement->blocks[instruction->block];
    return (IccInduction){block->counter, block->entry, instruction->facts.step,
                          .general_register = (uint32_t)__builtin_ctz(instruction->facts.stepped)};
}
