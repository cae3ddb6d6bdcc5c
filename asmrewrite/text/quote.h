#ifndef ICC_ASMREWRITE_TEXT_QUOTE_H
#define ICC_ASMREWRITE_TEXT_QUOTE_H

#include "support/text.h"

/* Adds any bytes as a string literal that the assembler reads back unchanged. */
void add_quoted(Buffer *out, Text bytes);

#endif
