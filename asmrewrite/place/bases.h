/* On a CPU that takes several instructions to find a thread's counters, a register keeps their
 * address from one counter to the next. It is fetched once after control comes from outside, and
 * holds along the unit's own edges, those of calls and returns too. */
#ifndef ICC_ASMREWRITE_PLACE_BASES_H
#define ICC_ASMREWRITE_PLACE_BASES_H

#include "asmrewrite/place/placement.h"

typedef struct {
    uint32_t offset; /* as in Base */
    uint32_t refill; /* the instruction before which a later block needs it held, or NO_INDEX */
    bool holds_at_start;
    bool holds_after_call; /* that ends the block */
} BlockBase;

/* By block. Null if the target has no such register, or the job must not use it. */
const BlockBase *find_bases(const Program *program, const RegisterSet *live,
                            const Placement *placement);

static inline bool spoils_base(const Program *program, const Instruction *instruction)
{
    return instruction->facts.writes & program->target->base_register;
}

#endif
