#include "asmrewrite/flow/flow.h"

#include "asmrewrite/flow/direct_calls.h"

#include <stdlib.h>

static bool needs_entry_check(const Program *program, const Function *function,
                              const Instruction *first)
{
    if (function->is_resolver || !strcmp(function->name, "_start"))
        return true;
    return function->has_symbol && !function->is_cold_part && first->address_taken &&
           (program->job->position_independent || first->handwritten);
}

static void add_blocks(Program *program, uint32_t index)
{
    Function *function = &program->functions.at[index];
    function->first_block = program->blocks.count;
    for (uint32_t i = function->first_instruction;
         i < function->instruction_end && !function->uncounted; i++) {
        Instruction *instruction = &program->instructions.at[i];
        const bool is_first = i == function->first_instruction;
        if (is_first || starts_block(instruction, instruction - 1))
            VEC_PUSH(program->blocks,
                     (Block){.first_instruction = i,
                             .function = index,
                             .next_edge = NO_INDEX,
                             .taken_edge = NO_INDEX,
                             .entered_from_outside = instruction->address_taken,
                             .checks_entry =
                                 is_first && needs_entry_check(program, function, instruction)});
        VEC_LAST(program->blocks).instruction_end = i + 1;
        instruction->block = program->blocks.count - 1;
    }
    function->block_end = program->blocks.count;
}

static void link_blocks(Program *program)
{
    Links links = {0};
    VEC_RESERVE(links, 2 * program->blocks.count);
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        Block *block = &program->blocks.at[i];
        const Instruction *last = last_of(program, block);
        block->next = last->falls ? last[1].block : NO_INDEX;
        block->taken = last->target != NO_INDEX && !is_call(last)
                           ? program->instructions.at[last->target].block
                           : NO_INDEX;
        if (block->next != NO_INDEX)
            VEC_PUSH(links, (Link){i, block->next});
        if (block->taken != NO_INDEX)
            VEC_PUSH(links, (Link){i, block->taken});
    }
    program->predecessors = predecessors_in(&links, program->blocks.count);
    free(links.at);
}

static uint32_t section_of(const Program *program, uint32_t block)
{
    return program->functions.at[program->blocks.at[block].function].section;
}

static Unit *unit_to_fill(Program *program, uint32_t block)
{
    return &program->units.at[program->sections.at[section_of(program, block)].unit];
}

static bool in_same_group(const Section *a, const Section *b)
{
    return a->group && b->group ? !strcmp(a->group, b->group) : a->group == b->group;
}

static int by_value(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A plan keeps all its sections from the linker's garbage collection, so sections share one only
 * if they keep each other anyway. */
static void add_units(Program *program)
{
    VEC(uint64_t) jumps = {0};
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        const uint32_t taken = program->blocks.at[i].taken;
        if (taken != NO_INDEX && section_of(program, i) != section_of(program, taken))
            VEC_PUSH(jumps, (uint64_t)section_of(program, i) << 32 | section_of(program, taken));
    }
    if (jumps.count)
        qsort(jumps.at, jumps.count, sizeof *jumps.at, by_value);
    uint32_t *sets = new_sets(program->sections.count);
    VEC_EACH(jump, jumps) {
        const uint32_t from = (uint32_t)(*jump >> 32), to = (uint32_t)*jump;
        const uint64_t back = (uint64_t)to << 32 | from;
        if (bsearch(&back, jumps.at, jumps.count, sizeof back, by_value) &&
            in_same_group(&program->sections.at[from], &program->sections.at[to]))
            join_sets(sets, from, to);
    }
    VEC_EACH(section, program->sections)
        section->unit = NO_INDEX;
    for (uint32_t i = 0; i < program->sections.count; i++) {
        Section *leader = &program->sections.at[find_set(sets, i)];
        if (leader->unit == NO_INDEX) {
            leader->unit = program->units.count;
            VEC_PUSH(program->units, (Unit){.node_count = 1});
        }
        program->sections.at[i].unit = leader->unit;
        VEC_PUSH(program->units.at[leader->unit].sections, i);
    }
    free(sets);
    free(jumps.at);
}

static void number_blocks(Program *program)
{
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        Block *block = &program->blocks.at[i];
        Unit *unit = unit_to_fill(program, i);
        block->number = unit->blocks.count;
        block->first_number = unit->instruction_count;
        VEC_PUSH(unit->blocks, i);
        unit->instruction_count += block->instruction_end - block->first_instruction;
        unit->node_count += 2;
    }
}

static bool share_unit(const Program *program, uint32_t a, uint32_t b)
{
    return a != NO_INDEX && b != NO_INDEX &&
           unit_of(program, &program->blocks.at[a]) == unit_of(program, &program->blocks.at[b]);
}

static void find_entries(Program *program)
{
    VEC_EACH(instruction, program->instructions) {
        if (instruction->target != NO_INDEX) {
            const uint32_t taken = program->instructions.at[instruction->target].block;
            if (taken != NO_INDEX && !share_unit(program, instruction->block, taken))
                program->blocks.at[taken].entered_from_outside = true;
        }
        if (instruction->falls && instruction->block == NO_INDEX &&
            instruction[1].block != NO_INDEX)
            program->blocks.at[instruction[1].block].entered_from_outside = true;
    }
    VEC_EACH(block, program->blocks) {
        const Instruction *first = first_of(program, block);
        block->entered_from_outside |=
            !first->is_targeted && (first == program->instructions.at || !first[-1].falls);
        /* Code that is added for each call stands next to an edge from the outside. */
        block->entered_from_outside |=
            program->room.at_function_starts && starts_function(program, block);
    }
}

/* A loop may start where its function does; going round it is no call. */
static bool is_tail_call(const Program *program, const Block *from, const Block *to)
{
    if (!starts_function(program, to))
        return false;
    if (from->function != to->function && !program->functions.at[from->function].is_cold_part)
        return true;
    const Instruction *jump = last_of(program, from);
    const Piece *label = jump->handwritten ? NULL : label_named_by(program, jump);
    Text text = label ? program->statements.at[label->statement].text : (Text){0};
    return text_is(take_name(&text), program->functions.at[to->function].name);
}

static uint32_t add_edge(Program *program, uint32_t block, IccEdge arc)
{
    Unit *unit = unit_to_fill(program, block);
    VEC_PUSH(unit->edges, (Edge){arc, block});
    return unit->edges.count - 1;
}

static void add_call_edges(Program *program, uint32_t index)
{
    Block *block = &program->blocks.at[index];
    const Function *callee = direct_callee(program, last_of(program, block));
    IccEdge call = {ICC_BLOCK_END(block->number), ICC_OUTSIDE, ICC_EDGE_CALL, 0};
    if (callee) {
        const Block *entry = &program->blocks.at[callee->first_block];
        call.to = ICC_BLOCK_START(entry->number);
        call.enters_function = starts_function(program, entry);
    }
    block->taken_edge = add_edge(program, index, call);
    if (block->next == NO_INDEX)
        return;
    /* One edge from the outside is enough. */
    const Block *next = &program->blocks.at[block->next];
    const uint32_t from = callee ? callee->returns_to : ICC_OUTSIDE;
    if (from != ICC_OUTSIDE || !next->entered_from_outside)
        block->next_edge = add_edge(
            program, index, (IccEdge){from, ICC_BLOCK_START(next->number), ICC_EDGE_RESUME, 0});
}

static void add_edges(Program *program, uint32_t index)
{
    Block *block = &program->blocks.at[index];
    const Instruction *last = last_of(program, block);
    const uint32_t end = ICC_BLOCK_END(block->number);
    const Block *next = block->next == NO_INDEX ? NULL : &program->blocks.at[block->next];
    if (block->entered_from_outside)
        add_edge(program, index,
                 (IccEdge){ICC_OUTSIDE, ICC_BLOCK_START(block->number), ICC_EDGE_ARRIVE,
                           starts_function(program, block)});

    if (is_call(last) || last->facts.control == CONTROL_SYSCALL) {
        add_call_edges(program, index);
        return;
    }
    IccEdge jump = {end, ICC_OUTSIDE, ICC_EDGE_JUMP, 0};
    if (share_unit(program, index, block->taken)) {
        const Block *taken = &program->blocks.at[block->taken];
        jump.to = ICC_BLOCK_START(taken->number);
        jump.enters_function = is_tail_call(program, block, taken);
    }
    if (is_direct(last) || last->facts.control == CONTROL_INDIRECT_JUMP)
        block->taken_edge = add_edge(program, index, jump);
    if (next)
        block->next_edge = add_edge(program, index,
                                    (IccEdge){end, ICC_BLOCK_START(next->number), ICC_EDGE_FALL,
                                              starts_function(program, next)});
    else if (last->facts.control == CONTROL_RETURN)
        add_edge(
            program, index,
            (IccEdge){end, program->functions.at[block->function].returns_to, ICC_EDGE_LEAVE, 0});
    else if (block->taken_edge == NO_INDEX ||
             (last->facts.control == CONTROL_BRANCH && jump.to != ICC_OUTSIDE))
        block->next_edge = add_edge(program, index, (IccEdge){end, ICC_OUTSIDE, ICC_EDGE_LEAVE, 0});
}

void build_flow(Program *program)
{
    VEC_RESERVE(program->blocks, program->instructions.count / 2);
    for (uint32_t i = 0; i < program->functions.count; i++)
        add_blocks(program, i);
    link_blocks(program);
    add_units(program);
    number_blocks(program);
    VEC_EACH(unit, program->units)
        VEC_RESERVE(unit->edges, 2 * unit->blocks.count + 2);
    find_entries(program);
    find_indirect_entries(program);
    add_return_junctions(program);
    for (uint32_t i = 0; i < program->blocks.count; i++)
        add_edges(program, i);
}
