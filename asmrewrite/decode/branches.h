/* Ties decoded instructions to each other: where branches go, and which neighbours must stay
 * together. */
#ifndef ICC_ASMREWRITE_DECODE_BRANCHES_H
#define ICC_ASMREWRITE_DECODE_BRANCHES_H

#include "asmrewrite/model/program.h"

/* Needs decode(). Fills each instruction's `target` and `callee`, and glues TLS sequences. */
void link_branches(Program *program);

#endif
