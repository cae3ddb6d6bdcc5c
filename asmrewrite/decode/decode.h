/* Tells code from data in the twin's sections, and decodes the code. A statement written as an
 * instruction is code. Padding and data are code only where control can reach them. */
#ifndef ICC_ASMREWRITE_DECODE_DECODE_H
#define ICC_ASMREWRITE_DECODE_DECODE_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* Needs the twin. Fills `instructions`, and starts `hazards`, which must be empty. */
void decode(Program *program, Hazards *hazards);

#endif
