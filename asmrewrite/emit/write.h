/* Writes the statements out again, with the edits. */
#ifndef ICC_ASMREWRITE_EMIT_WRITE_H
#define ICC_ASMREWRITE_EMIT_WRITE_H

#include "asmrewrite/edit/edits.h"
#include "asmrewrite/model/program.h"

/* Needs instrument(). Appends to `out`. */
void emit_code(const Program *program, const Edits *edits, Buffer *out);

#endif
