#include "asmrewrite/analyse/liveness.h"

#include <stdlib.h>

typedef struct {
    const Program *program;
    RegisterSet *live;
    Indexes work;
    bool *is_waiting;
    /* Live at some label that an indirect jump could reach: by function, and in any cold part. */
    RegisterSet *at_labels, at_cold_labels, at_any_labels;
} Solver;

static RegisterSet live_outside(const Program *program, const Instruction *instruction)
{
    const Target *target = program->target;
    return instruction->handwritten ? target->everything
                                    : target->everything & ~target->lost_in_calls;
}

static RegisterSet live_at(const Solver *solver, uint32_t instruction)
{
    const Program *program = solver->program;
    return program->instructions.at[instruction].block == NO_INDEX ? program->target->everything
                                                                   : solver->live[instruction];
}

static RegisterSet live_after(const Solver *solver, const Block *block)
{
    const Program *program = solver->program;
    const Instruction *last = last_of(program, block);
    const RegisterSet outside = live_outside(program, last);
    const RegisterSet next = last->falls ? live_at(solver, block->instruction_end) : outside;
    const RegisterSet taken = last->target == NO_INDEX ? outside : live_at(solver, last->target);
    switch ((Control)last->facts.control) {
    case CONTROL_NONE:
        return next;
    case CONTROL_BRANCH:
        return next | taken;
    case CONTROL_JUMP:
        return taken;
    case CONTROL_INDIRECT_JUMP:
        if (program->functions.at[block->function].is_cold_part)
            return outside | solver->at_any_labels;
        return outside | solver->at_labels[block->function] | solver->at_cold_labels;
    default:
        return outside;
    }
}

static void revisit(Solver *solver, uint32_t block)
{
    if (!solver->is_waiting[block])
        VEC_PUSH(solver->work, block);
    solver->is_waiting[block] = true;
}

static void visit(Solver *solver, uint32_t index)
{
    const Block *block = &solver->program->blocks.at[index];
    const RegisterSet before = solver->live[block->first_instruction];
    RegisterSet live = live_after(solver, block);
    for (uint32_t i = block->instruction_end; i-- > block->first_instruction;) {
        const Instruction *instruction = &solver->program->instructions.at[i];
        live = (live & ~instruction->facts.kills) | instruction->facts.reads;
        solver->live[i] = live;
    }
    if (live != before)
        EACH_NEIGHBOUR(predecessor, solver->program->predecessors, index)
            revisit(solver, *predecessor);
}

/* True if more turned out to be live at labels. */
static bool gather_labels(Solver *solver)
{
    const Program *program = solver->program;
    bool changed = false;
    VEC_EACH(block, program->blocks) {
        const Function *function = &program->functions.at[block->function];
        const Instruction *first = first_of(program, block);
        const RegisterSet kept =
            solver->live[block->first_instruction] & program->target->lost_in_calls;
        if (!first->address_taken || !(kept & ~solver->at_labels[block->function]) ||
            (block->first_instruction == function->first_instruction && !function->is_cold_part))
            continue;
        solver->at_labels[block->function] |= kept;
        solver->at_cold_labels |= function->is_cold_part ? kept : 0;
        solver->at_any_labels |= kept;
        changed = true;
    }
    return changed;
}

const RegisterSet *find_liveness(const Program *program)
{
    const uint32_t count = program->blocks.count;
    Solver solver = {program, NEW(RegisterSet, program->instructions.count),
                     .is_waiting = NEW(bool, count),
                     .at_labels = NEW(RegisterSet, program->functions.count)};
    do {
        for (uint32_t i = 0; i < count; i++)
            revisit(&solver, i);
        while (solver.work.count) {
            const uint32_t block = solver.work.at[--solver.work.count];
            solver.is_waiting[block] = false;
            visit(&solver, block);
        }
    } while (gather_labels(&solver));

    free(solver.work.at);
    free(solver.is_waiting);
    free(solver.at_labels);
    return solver.live;
}
