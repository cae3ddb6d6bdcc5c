/* Finds which registers and flags are live before each instruction. Compiled code passes no flags
 * across a call or return, but any register: gcc's -fipa-ra and other conventions see to that.
 * Hand-written code may pass anything. */
#ifndef ICC_ASMREWRITE_ANALYSE_LIVENESS_H
#define ICC_ASMREWRITE_ANALYSE_LIVENESS_H

#include "asmrewrite/model/program.h"

/* By instruction: what is live before it. */
const RegisterSet *find_liveness(const Program *program);

/* What is live if control goes straight on from the block. */
static inline RegisterSet live_at_next(const Program *program, const RegisterSet *live,
                                       const Block *block)
{
    return block->next == NO_INDEX ? program->target->everything : live[block->instruction_end];
}

#endif
