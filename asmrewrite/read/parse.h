/* Walks the statements, following sections, syntax, frames and source lines, and makes a piece of
 * each one that has an address in code. What the instructions mean is left to the twin. */
#ifndef ICC_ASMREWRITE_READ_PARSE_H
#define ICC_ASMREWRITE_READ_PARSE_H

#include "asmrewrite/model/program.h"

/* Needs the statements, with macros expanded. Fills `pieces`, `references`, `frames` and what the
 * text says of its source files. False sets `failure`. */
bool parse(Program *program);

/* Whether a loaded section of this name lists places in code that control never enters by it. */
bool is_table_for_tools(Text section);

#endif
