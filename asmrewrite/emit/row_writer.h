/* Packs tables as format/rows.h describes. */
#ifndef ICC_ASMREWRITE_EMIT_ROW_WRITER_H
#define ICC_ASMREWRITE_EMIT_ROW_WRITER_H

#include "format/rows.h"
#include "support/memory.h"
#include "support/text.h"

typedef struct {
    uint32_t at[ICC_MOST_COLUMNS];
} Row;

typedef VEC(Row) Rows;

/* These add the table's size too. The second empties `rows`. */
void add_byte_table(Buffer *out, Text bytes);
void add_row_table(Buffer *out, Rows *rows);

#endif
