/* Finds the instructions whose address the program can get hold of. The twin's symbols, relocations
 * and operands show them however a name is spelt. The text adds what the assembler folds away. */
#ifndef ICC_ASMREWRITE_DECODE_ADDRESSES_H
#define ICC_ASMREWRITE_DECODE_ADDRESSES_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* Needs link_branches(). Fills each instruction's `address_taken`, `is_compared` and `may_catch`.
 */
void find_taken_addresses(Program *program, Hazards *hazards);

#endif
