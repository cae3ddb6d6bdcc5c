#include "asmrewrite/place/induction.h"

#include <stdlib.h>

enum {
    LONGEST_LOOP = 48, /* instructions; in a longer one a counter hardly shows */
    LONGEST_STEP = 1 << 16,
    BLOCKS_BEHIND = 4,  /* how far back a register's first value is looked for */
    ENTRY_AND_EXIT = 3, /* instructions, for a variable that does not start at zero */
};

typedef struct {
    const Program *program;
    const RegisterSet *live;
    const Estimate *estimates;
    Neighbours members; /* by loop header */
} Finder;

static bool is_plain_block(const Program *program, const Block *block)
{
    const Control control = last_of(program, block)->facts.control;
    return !block->entered_from_outside && !block->checks_entry &&
           !first_of(program, block)->is_called &&
           !(program->room.at_function_starts && starts_function(program, block)) &&
           (control == CONTROL_NONE || control == CONTROL_BRANCH || control == CONTROL_JUMP);
}

/* The registers that just one of the loop's instructions writes; none if the loop will not do. */
static RegisterSet written_once(const Finder *finder, uint32_t header)
{
    const Program *program = finder->program;
    RegisterSet written = 0, again = 0;
    uint32_t length = 0;
    EACH_NEIGHBOUR(member, finder->members, header) {
        const Block *block = &program->blocks.at[*member];
        length += block->instruction_end - block->first_instruction;
        if (length > LONGEST_LOOP || !is_plain_block(program, block))
            return 0;
        for (const Instruction *at = first_of(program, block); at <= last_of(program, block);
             at++) {
            if (at->handwritten || at->glued)
                return 0;
            again |= written & at->facts.writes;
            written |= at->facts.writes;
        }
    }
    return written & ~again;
}

/* The constant must be the same once the code has moved and been linked. */
static bool is_step(const Program *program, const Instruction *instruction)
{
    return instruction->facts.step && abs(instruction->facts.step) <= LONGEST_STEP &&
           instruction->open_after && !program->pieces.at[instruction->piece].reference_count &&
           !relocation_in(program, place_of(program, instruction), instruction->facts.length);
}

/* The instruction that steps such a register most often, or NO_INDEX. Code beside a step is
 * cheaper with a power of two. */
static uint32_t find_step(const Finder *finder, uint32_t header, RegisterSet candidates)
{
    const Program *program = finder->program;
    uint32_t best = NO_INDEX;
    float frequency = finder->estimates[header].frequency / 2;
    EACH_NEIGHBOUR(member, finder->members, header) {
        const Block *block = &program->blocks.at[*member];
        for (uint32_t i = block->first_instruction; i < block->instruction_end; i++) {
            const Instruction *at = &program->instructions.at[i];
            const bool is_better =
                finder->estimates[*member].frequency > frequency ||
                (best != NO_INDEX && program->instructions.at[best].block == *member &&
                 program->room.beside_steps &&
                 !steps_by_power_of_two(&program->instructions.at[best]));
            if (is_better && (at->facts.stepped & candidates) && is_step(program, at)) {
                best = i;
                frequency = finder->estimates[*member].frequency;
            }
        }
    }
    return best;
}

/* Whether a register can be added to a counter on the way from one block to the next. */
static bool has_room_between(const Finder *finder, const Block *from, uint32_t to)
{
    const Program *program = finder->program;
    if (to == NO_INDEX)
        return false;
    const Instruction *last = last_of(program, from);
    const Block *next = &program->blocks.at[to];
    return last->open_before && last->open_after && !last->glued_after && !last->handwritten &&
           unit_of(program, from) == unit_of(program, next) &&
           !(finder->live[next->first_instruction] & program->target->flags);
}

static bool has_room_at_borders(const Finder *finder, uint32_t header)
{
    const Program *program = finder->program;
    const Block *blocks = program->blocks.at;
    EACH_NEIGHBOUR(member, finder->members, header) {
        const Block *block = &blocks[*member];
        const Control control = last_of(program, block)->facts.control;
        const bool next_is_outside =
            block->next == NO_INDEX || finder->estimates[block->next].loop != header;
        const bool taken_is_outside =
            block->taken == NO_INDEX || finder->estimates[block->taken].loop != header;
        if ((control != CONTROL_JUMP && next_is_outside &&
             !has_room_between(finder, block, block->next)) ||
            (control != CONTROL_NONE && taken_is_outside &&
             !has_room_between(finder, block, block->taken)))
            return false;
        EACH_NEIGHBOUR(from, program->predecessors, *member)
            if (finder->estimates[*from].loop != header &&
                !has_room_between(finder, &blocks[*from], *member))
                return false;
    }
    return true;
}

/* A thread that is killed loses the trips since it entered, which here would be all of them. */
static bool is_endless(const Finder *finder, uint32_t header)
{
    const Block *blocks = finder->program->blocks.at;
    EACH_NEIGHBOUR(member, finder->members, header) {
        const uint32_t ways[] = {blocks[*member].next, blocks[*member].taken};
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            if (ways[i] != NO_INDEX && finder->estimates[ways[i]].loop != header)
                return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static bool is_zero_after(const Program *program, uint32_t index, RegisterSet variable, int depth)
{
    const Block *block = &program->blocks.at[index];
    for (uint32_t i = block->instruction_end; i-- > block->first_instruction;) {
        const Instruction *at = &program->instructions.at[i];
        if (at->handwritten || at->glued || is_call(at))
            return false;
        if (at->facts.writes & variable)
            return at->facts.clears_result;
    }
    if (!depth || block->entered_from_outside || first_of(program, block)->is_called)
        return false;
    EACH_NEIGHBOUR(from, program->predecessors, index)
        if (!is_zero_after(program, *from, variable, depth - 1))
            return false;
    return true;
}

static bool starts_at_zero(const Finder *finder, uint32_t header, RegisterSet variable)
{
    EACH_NEIGHBOUR(member, finder->members, header)
        EACH_NEIGHBOUR(from, finder->program->predecessors, *member)
            if (finder->estimates[*from].loop != header &&
                !is_zero_after(finder->program, *from, variable, BLOCKS_BEHIND))
                return false;
    return true;
}

static Variable variable_of_loop(const Finder *finder, uint32_t header)
{
    const RegisterSet candidates = written_once(finder, header);
    if (!candidates || is_endless(finder, header) || !has_room_at_borders(finder, header))
        return (Variable){.step = NO_INDEX};
    RegisterSet zeros = 0;
    for (RegisterSet rest = candidates; rest; rest &= rest - 1)
        zeros |= starts_at_zero(finder, header, rest & -rest) ? rest & -rest : 0;
    const uint32_t step = find_step(finder, header, zeros);
    if (step != NO_INDEX || finder->estimates[header].trips <= (float)ENTRY_AND_EXIT)
        return (Variable){step, step != NO_INDEX};
    return (Variable){find_step(finder, header, candidates), false};
}

const Variable *find_induction_variables(const Program *program, const RegisterSet *live,
                                         const Estimate *estimates)
{
    const uint32_t count = program->blocks.count;
    Variable *variables = NEW(Variable, count);
    Links members = {0};
    for (uint32_t i = 0; i < count; i++) {
        variables[i].step = NO_INDEX;
        if (estimates[i].loop != NO_INDEX)
            VEC_PUSH(members, (Link){estimates[i].loop, i});
    }
    const Finder finder = {program, live, estimates, successors_in(&members, count)};
    for (uint32_t i = 0; i < count && !program->job->modes.every_block; i++) {
        if (estimates[i].loop != i)
            continue;
        const Variable variable = variable_of_loop(&finder, i);
        EACH_NEIGHBOUR(member, finder.members, i)
            variables[*member] = variable;
    }
    neighbours_free(&finder.members);
    free(members.at);
    return variables;
}
