#include "asmrewrite/flow/direct_calls.h"

#include <stdlib.h>

static uint32_t unit_number(const Program *program, const Instruction *instruction)
{
    return program->sections.at[program->functions.at[instruction->function].section].unit;
}

static bool is_seen_call(const Program *program, const Instruction *call)
{
    const Instruction *target = &program->instructions.at[call->target];
    return call->block != NO_INDEX && !call->handwritten && !call->glued_after &&
           unit_number(program, call) == unit_number(program, target);
}

void find_indirect_entries(Program *program)
{
    VEC_EACH(instruction, program->instructions) {
        if (!is_call(instruction) || instruction->target == NO_INDEX)
            continue;
        const Instruction *target = &program->instructions.at[instruction->target];
        if (target->block != NO_INDEX &&
            (!is_seen_call(program, instruction) || target->handwritten ||
             program->job->modes.every_block || program->room.at_function_starts ||
             program->functions.at[target->function].first_instruction != instruction->target))
            program->blocks.at[target->block].entered_from_outside = true;
    }
}

const Function *direct_callee(const Program *program, const Instruction *call)
{
    if (!is_call(call) || call->target == NO_INDEX)
        return NULL;
    const Instruction *target = &program->instructions.at[call->target];
    return target->block == NO_INDEX || program->blocks.at[target->block].entered_from_outside
               ? NULL
               : &program->functions.at[target->function];
}

/* Whether control may come in or go out here with a return address that no direct call left. */
static bool is_open(const Program *program, const Block *block)
{
    const Function *function = &program->functions.at[block->function];
    const Instruction *first = first_of(program, block), *last = last_of(program, block);
    if (block->entered_from_outside &&
        (block->first_instruction == function->first_instruction || first->is_called ||
         first->is_targeted || !first->address_taken))
        return true;
    for (const Instruction *at = first; at <= last; at++)
        if (at->handwritten)
            return true;
    if (last->facts.control == CONTROL_INDIRECT_JUMP || (last->falls && block->next == NO_INDEX))
        return true;
    return is_direct(last) && !is_call(last) &&
           (block->taken == NO_INDEX ||
            unit_of(program, block) != unit_of(program, &program->blocks.at[block->taken]));
}

void add_return_junctions(Program *program)
{
    /* Functions that jump to each other return for each other. The last set is the open one. */
    const uint32_t open = program->functions.count;
    uint32_t *sets = new_sets(open + 1);
    VEC_EACH(block, program->blocks) {
        if (is_open(program, block))
            join_sets(sets, open, block->function);
        const uint32_t successors[] = {block->next, block->taken};
        for (size_t i = 0; i < COUNT_OF(successors); i++)
            if (successors[i] != NO_INDEX)
                join_sets(sets, block->function, program->blocks.at[successors[i]].function);
    }
    VEC_EACH(function, program->functions) {
        const uint32_t set = find_set(sets, (uint32_t)(function - program->functions.at));
        if (set == find_set(sets, open) || function->first_block == function->block_end)
            continue;
        Function *leader = &program->functions.at[set];
        if (leader->returns_to == ICC_OUTSIDE)
            leader->returns_to =
                program->units.at[program->sections.at[function->section].unit].node_count++;
        function->returns_to = leader->returns_to;
    }
    free(sets);
}
