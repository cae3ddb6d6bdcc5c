/* Reads an ELF object into the model. */
#ifndef ICC_ASMREWRITE_READ_OBJECT_READER_H
#define ICC_ASMREWRITE_READ_OBJECT_READER_H

#include "asmrewrite/model/program.h"

/* With the number of a piece, a symbol that gives that piece its place. */
#define MARKER "icc.."

/* Needs the object in `twin`. Fills `sections`, `symbols` and the relocations. False sets
 * `failure`. */
bool read_object(Program *program);

#endif
