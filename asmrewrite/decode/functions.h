/* Divides each section into functions, and leaves those with a hazard uncounted. */
#ifndef ICC_ASMREWRITE_DECODE_FUNCTIONS_H
#define ICC_ASMREWRITE_DECODE_FUNCTIONS_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* Needs every hazard: a later pass sets Function.uncounted itself. Fills `functions`, and each
 * instruction's `function`. */
void find_functions(Program *program, const Hazards *hazards);

/* Needs pin_addresses(). False sets `failure`: an uncounted function cannot stay as it is. */
bool check_uncounted_functions(Program *program);

#endif
