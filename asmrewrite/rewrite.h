/* The rewriter as its two users see it: icc-asm and icc-wrap. */
#ifndef ICC_ASMREWRITE_REWRITE_H
#define ICC_ASMREWRITE_REWRITE_H

#include "support/command.h"
#include "support/text.h"

#define MAX_ASSEMBLY_SIZE ((size_t)1 << 30)

typedef struct {
    bool every_block, call_graph, budget;
} Modes;

typedef struct {
    /* The assembler and its options. "-o OUTPUT INPUT" is added to run it. */
    Command assembler;
    bool assembler_is_llvm; /* clang -cc1as, not GNU as */

    Text source;
    const char *name; /* for messages and the profile; a leading .file or line marker overrides */
    /* The source came straight from a compiler, so the ABI holds outside its inline assembly. */
    bool from_compiler;
    bool position_independent; /* compiled with -fPIC or -fpic: meant for a shared library */
    Modes modes;
    /* What the plain build makes, or empty. A function that differs from it is left uncounted. */
    Buffer plain_object;
} RewriteJob;

typedef enum {
    REWRITE_DONE,
    /* Done, but the assembler has warnings. Assemble the original to show them at its lines. */
    REWRITE_DONE_WITH_MESSAGES,
    /* Assemble the original: if that fails too, its messages are the ones to show. If not, use
     * mark_uncounted(). */
    REWRITE_FAILED,
} RewriteStatus;

typedef struct {
    RewriteStatus status;
    struct Program *program; /* the instrumented source, if `assembly` does not hold the result */
    Buffer assembly;
    const char *failure; /* why it failed */
    Buffer warnings;     /* a line for each function left uncounted, for standard error */
    bool differs_from_plain;
} Rewritten;

Rewritten rewrite_assembly(const RewriteJob *job);

/* Writes the result of a rewrite that did not fail, and closes `file`. False sets errno. */
bool write_rewritten(const Rewritten *rewritten, FILE *file);

/* The source as it is, with a note that makes every result of the program inexact. */
Rewritten mark_uncounted(const RewriteJob *job, const char *reason);

#endif
