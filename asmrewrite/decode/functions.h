/* Divides each section into functions, and leaves those with a hazard uncounted. */
#ifndef ICC_ASMREWRITE_DECODE_FUNCTIONS_H
#define ICC_ASMREWRITE_DECODE_FUNCTIONS_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* Needs every hazard. Fills `functions`, and each instruction's `function`. */
void find_functions(Program *program, const Hazards *hazards);

/* Needs pin_addresses(). False sets `failure`: an uncounted function cannot stay as it is. */
bool check_plain_functions(Program *program);

#endif
