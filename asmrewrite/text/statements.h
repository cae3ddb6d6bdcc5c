/* Assembly text as a list of statements. */
#ifndef ICC_ASMREWRITE_TEXT_STATEMENTS_H
#define ICC_ASMREWRITE_TEXT_STATEMENTS_H

#include "asmrewrite/text/tokens.h"
#include "support/memory.h"

typedef struct {
    uint32_t file; /* in FileNames */
    uint32_t line;
    bool handwritten;
} Origin;

/* One label (with its colon), directive or instruction, without comments or outer space. */
typedef struct {
    Text text;
    Origin origin;
    bool is_label;
    bool in_twin; /* false for what cannot change the code, such as debugging information */
} Statement;

typedef VEC(Statement) Statements;
typedef VEC(const char *) FileNames;

typedef struct {
    FileNames *files;
    bool llvm;            /* the two assemblers differ about comments */
    bool from_compiler;   /* only inline assembly is hand-written */
    bool hash_is_operand; /* as in Target */
} Dialect;

/* Appends the statements of `text`, which starts at `origin`. They point into a copy of it. */
void split_statements(Statements *out, Text text, Origin origin, const Dialect *dialect);

uint32_t add_file_name(FileNames *files, const char *name);

#endif
