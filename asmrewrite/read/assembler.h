/* Runs the job's assembler on text of our own making, and looks into the objects. */
#ifndef ICC_ASMREWRITE_READ_ASSEMBLER_H
#define ICC_ASMREWRITE_READ_ASSEMBLER_H

#include "asmrewrite/model/program.h"

/* False if the assembler fails. Notes in `program` whether it had anything to say. */
bool assemble_text(Program *program, Text text, Buffer *object);

/* The contents of the section called `name`; empty if there is none. */
Text section_contents(const Buffer *object, const char *name);

/* Whether two objects load the same bytes with the same relocations, unwind tables apart. */
bool load_the_same(const Buffer *a, const Buffer *b);

#endif
