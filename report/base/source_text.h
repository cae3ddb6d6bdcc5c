/* The user's source files, as they are on disk now. */
#ifndef ICC_REPORT_BASE_SOURCE_TEXT_H
#define ICC_REPORT_BASE_SOURCE_TEXT_H

#include "support/text.h"

#include <stdint.h>

typedef struct SourceText SourceText;

/* Read once, and kept until the program ends. Null sets errno: it is not a regular file that can
 * be read. */
const SourceText *source_text(const char *path);

uint32_t source_line_count(const SourceText *source);

/* Counted from 1, without its line ending. Empty if there is no such line, or no `source`. */
Text source_line(const SourceText *source, uint32_t line);

#endif
