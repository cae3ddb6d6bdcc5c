/* The text of macros: their parameters, their arguments, and putting one for the other. */
#ifndef ICC_ASMREWRITE_TEXT_MACRO_H
#define ICC_ASMREWRITE_TEXT_MACRO_H

#include "asmrewrite/job.h"
#include "asmrewrite/text/statements.h"
#include "support/names.h"

typedef struct {
    Text name, value;
    bool takes_the_rest;
} Parameter;

typedef VEC(Parameter) Parameters;

typedef struct {
    bool llvm, alternate;
} MacroSyntax;

/* GNU as ignores the case of a macro's name. */
uint32_t *macro_entry(Names *macros, Text name, const RewriteJob *job);
uint32_t find_macro(const Names *macros, Text name, const RewriteJob *job);

/* Removes the spaces that do not separate arguments. The functions below expect that. */
Text tighten(Text operands, MacroSyntax syntax);

Text take_argument(Text *rest, MacroSyntax syntax);
/* Their values are their defaults. */
Parameters read_parameters(Text operands, MacroSyntax syntax);
Parameters bind_arguments(const Parameters *parameters, Text operands, MacroSyntax syntax);

/* Adds `text` to `out` with the parameters' values, and `serial` for \@. Stops early once `out`
 * holds more than `limit` bytes. */
void substitute(Buffer *out, Text text, const Parameters *bound, uint32_t serial,
                MacroSyntax syntax, size_t limit);

#endif
