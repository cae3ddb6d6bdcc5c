#include "asmrewrite/place/bases.h"

#include <stdlib.h>

enum {
    /* A function's base is the last multiple of this before its counters. A load reaches twice as
     * far. */
    BASE_SPACING = 16 * 1024
};

/* Works on one unit's nodes, and on one more for each function: that of its jump tables. */
typedef struct {
    const Program *program;
    const RegisterSet *live;
    BlockBase *bases;
    const Unit *unit;
    uint32_t *tables; /* by function: its node, or 0 until it has one */
    uint32_t node_count;
    Links ways;  /* from a block's number to a node that counts on it for the base */
    bool *fails; /* by node: some way in may lack the base */
} Finder;

static void choose_offsets(const Program *program, const Placement *placement, BlockBase *bases)
{
    VEC_EACH(function, program->functions) {
        uint32_t first = NO_INDEX;
        for (uint32_t i = function->first_block; i < function->block_end && first == NO_INDEX;
             i++) {
            const Block *block = &program->blocks.at[i];
            const uint32_t *of_edge =
                placement->units[index_of_unit(program, unit_of(program, block))].of_edge;
            first = placement->blocks[i].counter;
            if (first == NO_INDEX && block->next_edge != NO_INDEX)
                first = of_edge[block->next_edge];
        }
        for (uint32_t i = function->first_block; i < function->block_end; i++)
            bases[i].offset = first != NO_INDEX ? first / (BASE_SPACING / 8) * BASE_SPACING
                              : i               ? bases[i - 1].offset
                                                : 0;
    }
}

/* The last place to fetch the base so that it lasts to the block's end; NO_INDEX if there is none.
 */
static uint32_t last_refill(const Finder *finder, const Block *block)
{
    const Program *program = finder->program;
    for (uint32_t i = block->instruction_end; i-- > block->first_instruction;) {
        const Instruction *at = &program->instructions.at[i];
        if (spoils_base(program, at))
            break;
        if (at->open_before && !at->glued && !at->is_padding &&
            program->target->has_room_for_base(finder->live[i]))
            return i;
    }
    return NO_INDEX;
}

static bool keeps_base(const Program *program, const Block *block)
{
    for (uint32_t i = block->first_instruction; i < block->instruction_end; i++)
        if (spoils_base(program, &program->instructions.at[i]))
            return false;
    return true;
}

static bool can_hand_on(const Finder *finder, uint32_t number)
{
    const uint32_t index = finder->unit->blocks.at[number];
    const Block *block = &finder->program->blocks.at[index];
    return finder->bases[index].refill != NO_INDEX ||
           (!finder->fails[ICC_BLOCK_START(number)] && keeps_base(finder->program, block));
}

/* A linker may put a veneer between two sections, which uses the register. */
static bool share_base(const Finder *finder, uint32_t a, uint32_t b)
{
    const Program *program = finder->program;
    return finder->bases[a].offset == finder->bases[b].offset &&
           program->functions.at[program->blocks.at[a].function].section ==
               program->functions.at[program->blocks.at[b].function].section;
}

static uint32_t table_node(Finder *finder, const Block *block)
{
    uint32_t *node = &finder->tables[block->function];
    return *node ? *node : (*node = finder->node_count++);
}

/* Whether the only ways to it from outside are the jump tables of its own function. */
static bool is_case(const Program *program, const Block *block)
{
    const Instruction *first = first_of(program, block);
    const Function *function = &program->functions.at[block->function];
    if (!first->address_taken || first->is_compared || first->may_catch || first->is_called ||
        first->handwritten || function->is_cold_part ||
        block->first_instruction == function->first_instruction || is_call(first - 1))
        return false;
    EACH_NEIGHBOUR(from, program->predecessors, index_of_block(program, block))
        if (program->blocks.at[*from].function != block->function)
            return false;
    return true;
}

static bool has_room_after(const Finder *finder, const Block *call)
{
    const Instruction *last = last_of(finder->program, call);
    return last->open_after && !last->glued_after &&
           finder->program->target->has_room_for_base(finder->live[call->instruction_end]);
}

/* `members` has a block for each node. */
static void follow_edges(Finder *finder, uint32_t *members)
{
    const Program *program = finder->program;
    VEC_EACH(edge, finder->unit->edges) {
        const Block *block = &program->blocks.at[edge->block];
        const Instruction *last = last_of(program, block);
        const bool uses_table =
            last->facts.control == CONTROL_INDIRECT_JUMP && edge->way.kind == ICC_EDGE_JUMP;
        const uint32_t to = uses_table ? table_node(finder, block) : edge->way.to;
        if (edge->way.kind == ICC_EDGE_ARRIVE) {
            finder->fails[to] |= !is_case(program, block);
        } else if (edge->way.kind == ICC_EDGE_RESUME) {
            finder->fails[to] |= !has_room_after(finder, block);
        } else if (to != ICC_OUTSIDE) {
            members[to] = members[to] == NO_INDEX ? edge->block : members[to];
            finder->fails[to] |= !share_base(finder, edge->block, members[to]);
            VEC_PUSH(finder->ways, (Link){block->number, to});
        }
    }
}

static void spread_failures(Finder *finder)
{
    const Program *program = finder->program;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VEC_EACH(way, finder->ways)
            if (!finder->fails[way->to] && !can_hand_on(finder, way->from))
                has_changed = finder->fails[way->to] = true;
        VEC_EACH(index, finder->unit->blocks) {
            const Block *block = &program->blocks.at[*index];
            const uint32_t table = finder->tables[block->function];
            bool *fails = &finder->fails[ICC_BLOCK_START(block->number)];
            if (block->entered_from_outside && !*fails && (!table || finder->fails[table]))
                has_changed = *fails = true;
        }
    }
}

static void find_in_unit(Finder *finder)
{
    const Program *program = finder->program;
    const Unit *unit = finder->unit;
    const uint32_t most_nodes = unit->node_count + unit->blocks.count;
    uint32_t *members = NEW(uint32_t, most_nodes);
    memset(members, 0xff, most_nodes * sizeof *members);
    finder->fails = NEW(bool, most_nodes);
    finder->node_count = unit->node_count;
    finder->ways.count = 0;
    VEC_EACH(index, unit->blocks) {
        const Block *block = &program->blocks.at[*index];
        members[ICC_BLOCK_START(block->number)] = *index;
        finder->bases[*index].refill = last_refill(finder, block);
        finder->fails[ICC_BLOCK_START(block->number)] =
            finder->live[block->first_instruction] & program->target->base_register;
    }
    follow_edges(finder, members);
    spread_failures(finder);

    bool *is_relied_on = NEW(bool, unit->blocks.count);
    VEC_EACH(way, finder->ways)
        is_relied_on[way->from] |= !finder->fails[way->to];
    VEC_EACH(index, unit->blocks) {
        const Block *block = &program->blocks.at[*index];
        BlockBase *base = &finder->bases[*index];
        base->holds_at_start = !finder->fails[ICC_BLOCK_START(block->number)];
        base->refill = is_relied_on[block->number] ? base->refill : NO_INDEX;
    }
    VEC_EACH(edge, unit->edges) {
        const uint32_t from = edge->way.from;
        if (edge->way.kind == ICC_EDGE_RESUME && members[from] != NO_INDEX && !finder->fails[from])
            finder->bases[edge->block].holds_after_call =
                share_base(finder, edge->block, members[from]);
    }
    free(is_relied_on);
    free(members);
    free(finder->fails);
}

const BlockBase *find_bases(const Program *program, const RegisterSet *live,
                            const Placement *placement)
{
    /* The optional modes need the register for their own words. */
    if (!program->target->base_register || program->room.beside_steps ||
        program->job->modes.every_block)
        return NULL;
    Finder finder = {program, live, NEW(BlockBase, program->blocks.count),
                     .tables = NEW(uint32_t, program->functions.count)};
    choose_offsets(program, placement, finder.bases);
    VEC_EACH(unit, program->units) {
        finder.unit = unit;
        find_in_unit(&finder);
    }
    free(finder.tables);
    free(finder.ways.at);
    return finder.bases;
}
