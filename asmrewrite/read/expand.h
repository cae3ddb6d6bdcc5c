/* Expands macros, repeats, conditionals and includes, so that each statement is assembled once.
 *
 * No expression is evaluated here. The assembler first runs a probe, a copy of the source that
 * records each decision it takes, and the expansion replays them. The twin must then come out as
 * the probe did, which catches any difference in how arguments are read. */
#ifndef ICC_ASMREWRITE_READ_EXPAND_H
#define ICC_ASMREWRITE_READ_EXPAND_H

#include "asmrewrite/model/program.h"

enum {
    MAX_EXPANSION_DEPTH = 128, /* GNU as allows 100 */
    MAX_EXPANSION_MIB = 256,
};

typedef struct {
    Names included; /* from the operand of .include, to `files` */
    VEC(Statements) files;
    /* In order: which branch each conditional took, each repeat count, each %argument's value. */
    VEC(int64_t) decisions;
    Buffer object;
} Probe;

typedef enum {
    WORD_OTHER,
    WORD_IF,
    WORD_ELSEIF,
    WORD_ELSE,
    WORD_ENDIF,
    WORD_MACRO,
    WORD_ENDM,
    WORD_EXITM,
    WORD_PURGEM,
    WORD_REPT,
    WORD_IRP,
    WORD_IRPC,
    WORD_ENDR,
    WORD_INCLUDE,
    WORD_ALTMACRO,
    WORD_NOALTMACRO,
    WORD_END,
} MacroWord;

MacroWord macro_word(const Statement *statement, Text *operands);
bool needs_expansion(const Program *program);

bool run_probe(Program *program, Probe *probe);

/* Replaces the program's statements. `allowance` is the bytes that expansion may make. */
bool expand(Program *program, const Probe *probe, size_t allowance);

/* Whether the assembler starts as if after .altmacro. */
bool starts_in_alternate_mode(const RewriteJob *job);

#endif
