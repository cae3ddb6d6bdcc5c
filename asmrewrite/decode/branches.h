/* Ties decoded instructions to each other: where branches go, and which neighbours must stay
 * together. */
#ifndef ICC_ASMREWRITE_DECODE_BRANCHES_H
#define ICC_ASMREWRITE_DECODE_BRANCHES_H

#include "asmrewrite/model/program.h"

/* Needs decode(). Fills the fields of Instruction that code.h lists under this name. It also glues
 * what must stay together, such as a TLS sequence, and takes the address of an instruction that the
 * one before it points to. */
void link_branches(Program *program);

#endif
