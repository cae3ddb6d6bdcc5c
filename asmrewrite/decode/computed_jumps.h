/* Finds hand-written code that is reached by a computed address, wherever the computing is done:
 * a jump into an unrolled loop, or a row of handlers at a fixed spacing. */
#ifndef ICC_ASMREWRITE_DECODE_COMPUTED_JUMPS_H
#define ICC_ASMREWRITE_DECODE_COMPUTED_JUMPS_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* Part of find_hazards(). */
void find_computed_jumps(const Program *program, Hazards *hazards);

#endif
