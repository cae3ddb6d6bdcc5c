/* A libFuzzer target: any text must be safe to split, expand and parse. No assembler runs.
 *
 * The input is a source, then optionally a byte 0xff, a byte of options, and one byte for each
 * decision that the assembler would have taken. */
#include "asmrewrite/read/expand.h"
#include "asmrewrite/read/parse.h"
#include "asmrewrite/read/source.h"
#include "asmrewrite/x86_64/x86_64.h"
#include "tests/fuzz/leftovers.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    OPTION_LLVM = 1,
    OPTION_FROM_COMPILER = 2,
    OPTION_ALTERNATE = 4,

    EXPANSION_ALLOWANCE = 1 << 16, /* far below the rewriter's, to keep runs short */
    SPARE_DECISIONS = 64,
};

static Program split_program(const RewriteJob *job)
{
    const Program program = split_source(job, &x86_64_target);
    VEC_EACH(statement, program.statements)
        assert(statement->text.length && statement->origin.file < program.files.count);
    return program;
}

static Probe make_probe(const Program *program, Text decisions)
{
    Probe probe = {0};
    for (size_t i = 0; i < decisions.length; i++) {
        const int8_t decision = (int8_t)decisions.at[i];
        VEC_PUSH(probe.decisions, decision == INT8_MAX ? INT64_MAX : decision);
    }
    /* So that a seed, which has none, gets past its conditionals. */
    for (int i = 0; i < SPARE_DECISIONS; i++)
        VEC_PUSH(probe.decisions, i % 3);

    /* An included file is what follows its .include, which lets includes nest. */
    for (uint32_t i = 0; i < program->statements.count; i++) {
        Text operands;
        if (macro_word(&program->statements.at[i], &operands) != WORD_INCLUDE)
            continue;
        *names_slot(&probe.included, operands) = probe.files.count;
        VEC_PUSH(probe.files, (Statements){.at = program->statements.at + i + 1,
                                           .count = program->statements.count - i - 1});
    }
    return probe;
}

static void read_text(const RewriteJob *job, Text decisions)
{
    Program program = split_program(job);
    if (needs_expansion(&program)) {
        const Probe probe = make_probe(&program, decisions);
        if (!expand(&program, &probe, EXPANSION_ALLOWANCE)) {
            assert(program.failure && *program.failure);
            return;
        }
    }
    parse(&program);
    VEC_EACH(piece, program.pieces)
        assert(piece->statement <= program.statements.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *mark = memchr(data, 0xff, size);
    const bool has_options = mark && mark + 1 < data + size;
    const unsigned options = has_options ? mark[1] : 0;
    const Text input = {(const char *)data, size};
    RewriteJob job = {
        .source = {input.at, has_options ? (size_t)(mark - data) : size},
        .name = "fuzz.s",
        .assembler_is_llvm = options & OPTION_LLVM,
        .from_compiler = options & OPTION_FROM_COMPILER,
    };
    track_allocations();
    if (options & OPTION_ALTERNATE)
        VEC_PUSH(job.assembler, "--alternate");
    read_text(&job, text_skip(input, has_options ? job.source.length + 2 : size));
    free_leftovers();
    return 0;
}
