/* Finds which statements name which labels in code. The object cannot tell: the assembler folds
 * label differences, such as jump tables and landing pads, into constants. */
#ifndef ICC_ASMREWRITE_READ_REFERENCES_H
#define ICC_ASMREWRITE_READ_REFERENCES_H

#include "asmrewrite/model/program.h"

/* A statement that defines a label, or may name some. */
typedef struct {
    uint32_t statement;
    uint32_t piece;   /* its own, if it is in code */
    uint32_t skipped; /* characters before its operands */
    Text assigned;    /* the symbol that it gives a value, if any */
    bool defines : 1;
    bool in_exception_table : 1;
    bool in_switch_table : 1; /* a compiler's */
    bool is_for_tools : 1;
} Mention;

typedef VEC(Mention) Mentions;

/* Fills `references`, and what pieces hold of them. `sizes` are the symbols that .size names: one
 * that serves nothing else is no use of the labels that define it. */
void find_references(Program *program, const Mentions *mentions, Names *sizes);

#endif
