/* Finds code that depends on its own layout, so that adding anything to it could break it. */
#ifndef ICC_ASMREWRITE_DECODE_HAZARDS_H
#define ICC_ASMREWRITE_DECODE_HAZARDS_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* Needs find_taken_addresses(). Adds to `hazards`. False if the code uses the register that selects
 * a thread's counters, so that none of it can be counted. */
bool find_hazards(const Program *program, Hazards *hazards);

#endif
