/* Finds small loops that need no counter, because one of their registers, an induction variable,
 * already counts. If only one instruction in the loop changes the register, by a constant, then the
 * register's value on the way out, less its value on the way in, is that constant times the
 * instruction's count. */
#ifndef ICC_ASMREWRITE_PLACE_INDUCTION_H
#define ICC_ASMREWRITE_PLACE_INDUCTION_H

#include "asmrewrite/analyse/frequencies.h"

typedef struct {
    uint32_t step; /* the instruction that changes the variable, or NO_INDEX */
    bool starts_at_zero;
} Variable;

/* By block: that of its loop. */
const Variable *find_induction_variables(const Program *program, const RegisterSet *live,
                                         const Estimate *estimates);

static inline bool holds_step(const Block *block, uint32_t step)
{
    return step >= block->first_instruction && step < block->instruction_end;
}

static inline bool steps_by_power_of_two(const Instruction *instruction)
{
    const int32_t step = instruction->facts.step;
    return __builtin_popcount((unsigned)(step < 0 ? -step : step)) == 1;
}

#endif
