/* Finds the innermost inlined function of each instruction, in the twin's debugging information.
 * Counts do not depend on it, so whatever cannot be read is taken as not inlined. */
#ifndef ICC_ASMREWRITE_ANALYSE_INLINES_H
#define ICC_ASMREWRITE_ANALYSE_INLINES_H

#include "asmrewrite/model/program.h"

typedef struct {
    const char *symbol, *file;
} Inline;

typedef struct {
    VEC(Inline) all;
    uint32_t *of; /* by instruction: one of `all`, or NO_INDEX. Null if nothing is inlined. */
} Inlines;

Inlines find_inlines(const Program *program);

#endif
