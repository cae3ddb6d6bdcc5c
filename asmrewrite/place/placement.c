/* Chooses the arcs that get a counter. Flow is conserved, so the arcs of a spanning tree follow
 * from all the others (Knuth and Stevenson, 1973); the tree takes the dearest ones to count. */
#include "asmrewrite/graph/graph.h"
#include "asmrewrite/model/program.h"

#include <math.h>
#include <stdlib.h>

/* Counting a taken branch adds a jump, in units of the cheapest counter. */
static const float DETOUR_COST = 1.5F;
static const float ALWAYS_COUNTED = -1, FIRST_CHOICE = 1e18F;

typedef struct {
    float cost; /* infinite if there is no room for a counter */
    uint32_t arc;
} Candidate;

static float block_cost(const Program *program, Block *block)
{
    if (has_own_step(block) && !keeps_total(program))
        return ALWAYS_COUNTED;
    float best = INFINITY;
    for (uint32_t i = block->first_instruction; i < block->instruction_end && best > 1; i++) {
        const Instruction *instruction = &program->instructions.at[i];
        const float cost = program->target->bump_cost(instruction->live);
        if (instruction->open_before && !instruction->glued && cost < best) {
            best = cost;
            block->spot = i;
        }
    }
    return has_own_step(block) || (program->job->modes.every_block && isfinite(best))
               ? ALWAYS_COUNTED
               : best * block->frequency;
}

static float edge_cost(const Program *program, const Edge *edge)
{
    const Block *block = &program->blocks.at[edge->block];
    const Instruction *last = last_of(program, block);
    /* Nothing gets past a trap, so this counter needs no code to stay at 0. */
    if (edge->arc.kind == ICC_EDGE_LEAVE && is_pinned_trap(last))
        return 0;
    if (!last->open_after || last->glued_after)
        return INFINITY;
    if (edge->arc.kind == ICC_EDGE_FALL || edge->arc.kind == ICC_EDGE_RESUME ||
        (edge->arc.kind == ICC_EDGE_LEAVE && last->facts.control == CONTROL_NONE))
        return block->frequency * (1 - block->taken_share) *
               program->target->bump_cost(live_at_next(program, block));
    if (edge->arc.kind != ICC_EDGE_JUMP || last->facts.control != CONTROL_BRANCH ||
        block->taken == NO_INDEX || !last->open_before)
        return INFINITY;
    const RegisterSet live = program->instructions.at[last->target].live;
    const bool has_detour = block->step != program->blocks.at[block->taken].step;
    return block->frequency * block->taken_share *
           (program->target->bump_cost(live) + (has_detour ? 0 : DETOUR_COST));
}

/* A killed thread loses the trips of a loop that a register counts. The tree spans such a loop by
 * its own arcs first, so that no count outside it depends on them. */
static bool is_inside_stride(const Program *program, const Unit *unit, uint32_t arc)
{
    const Link ends = ends_of(unit, arc);
    if (ends.from - 1 >= 2 * unit->blocks.count || ends.to - 1 >= 2 * unit->blocks.count)
        return false;
    const uint32_t step = program->blocks.at[unit->blocks.at[(ends.from - 1) / 2]].step;
    return step != NO_INDEX && step == program->blocks.at[unit->blocks.at[(ends.to - 1) / 2]].step;
}

static float arc_cost(const Program *program, const Unit *unit, uint32_t arc)
{
    const float cost = arc < unit->blocks.count
                           ? block_cost(program, &program->blocks.at[unit->blocks.at[arc]])
                           : edge_cost(program, &unit->edges.at[arc - unit->blocks.count]);
    return cost < FIRST_CHOICE && is_inside_stride(program, unit, arc) ? cost * FIRST_CHOICE : cost;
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
static void order_derived(Unit *unit, const bool *in_tree, uint32_t arc_count)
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
            VEC_PUSH(unit->derived, ICC_DERIVED(arc, leaf == ends.to));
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
static void number_counters(const Program *program, Unit *unit, const bool *in_tree)
{
    VEC_EACH(index, unit->blocks) {
        Block *block = &program->blocks.at[*index];
        if (!in_tree[block->number]) {
            block->counter = unit->counted.count;
            VEC_PUSH(unit->counted, block->number);
        }
        const uint32_t edges[] = {block->taken_edge, block->next_edge};
        for (size_t i = 0; i < COUNT_OF(edges); i++) {
            if (edges[i] == NO_INDEX || in_tree[unit->blocks.count + edges[i]])
                continue;
            unit->edges.at[edges[i]].counter = unit->counted.count;
            VEC_PUSH(unit->counted, unit->blocks.count + edges[i]);
        }
    }
    unit->word_count = unit->counted.count;
    VEC_EACH(index, unit->blocks)
        if (has_own_step(&program->blocks.at[*index]))
            program->blocks.at[*index].entry = unit->word_count++;
}

static bool place_in_unit(const Program *program, Unit *unit)
{
    const uint32_t count = unit->blocks.count + unit->edges.count;
    Candidate *candidates = NEW(Candidate, count);
    /* Of equals, blocks come last and so get the counters: they have a choice of spots. */
    for (uint32_t arc = 0; arc < count; arc++)
        candidates[count - 1 - arc] = (Candidate){arc_cost(program, unit, arc), arc};
    sort_dearest_first(candidates, count);

    uint32_t *sets = new_sets(unit->node_count);
    bool *in_tree = NEW(bool, count), has_room = true;
    for (const Candidate *at = candidates; at < candidates + count && at->cost >= 0; at++) {
        const Link ends = ends_of(unit, at->arc);
        in_tree[at->arc] = join_sets(sets, ends.from, ends.to);
        has_room &= in_tree[at->arc] || isfinite(at->cost);
    }
    number_counters(program, unit, in_tree);
    order_derived(unit, in_tree, count);
    free(candidates);
    free(sets);
    free(in_tree);
    return has_room;
}

bool place_counters(Program *program)
{
    VEC_EACH(unit, program->units)
        if (!place_in_unit(program, unit))
            return fail(program, "some path through it has no room for a counter");
    return true;
}
