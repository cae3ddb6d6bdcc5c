/* Assembles the plain twin: the same code, with a marker symbol before each piece. Its object
 * gives every piece an address, and the code its true bytes, symbols and relocations. */
#ifndef ICC_ASMREWRITE_READ_TWIN_H
#define ICC_ASMREWRITE_READ_TWIN_H

#include "asmrewrite/model/program.h"

/* Needs parse(). Fills `twin`, what read_object() does, and each piece's place and size. False sets
 * `failure`. */
bool assemble_twin(Program *program);

#endif
