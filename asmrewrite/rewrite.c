/* The passes, in order. */
#include "asmrewrite/read/assembler.h"
#include "asmrewrite/emit/describe.h"
#include "asmrewrite/read/expand.h"
#include "asmrewrite/read/plain.h"
#include "asmrewrite/text/quote.h"

#define LIBBSD_OPENBSD_VIS
#include <bsd/vis.h>
#include <malloc.h>
#include <stdlib.h>

enum {
    SHORT_STATEMENT = 12,
    CHUNK_SIZE = 1 << 15
};

static Program read_program(const RewriteJob *job)
{
    Program program = {.job = job, .target = &x86_64_target};
    const Dialect dialect = {&program.files, job->assembler_is_llvm, job->from_compiler};
    const Origin start = {add_file_name(&program.files, job->name), 1, !job->from_compiler};
    VEC_RESERVE(program.statements, (uint32_t)(job->source.length / SHORT_STATEMENT));
    split_statements(&program.statements, job->source, start, &dialect);
    /* The preprocessor's first line names the file that it read. */
    const bool is_preprocessed = program.statements.count && program.statements.at[0].origin.file;
    program.source_name = program.files.at[is_preprocessed];
    for (uint32_t i = 0; i < program.statements.count && job->from_compiler; i++) {
        Text rest = program.statements.at[i].text;
        const char *name = text_is(take_name(&rest), ".file") ? take_string(&rest) : NULL;
        if (name) {
            program.source_name = name;
            break;
        }
    }
    return program;
}

/* A compiler's own text needs no check, nor does inline assembly without C's comments. */
static bool may_be_misread(const Program *program)
{
    const Text source = program->job->source;
    if (!program->job->from_compiler)
        return true;
    VEC_EACH(statement, program->statements)
        if (statement->origin.handwritten)
            return memmem(source.at, source.length, "/*", 2) ||
                   memmem(source.at, source.length, "//", 2);
    return false;
}

/* The twin is made of statements as we read them. The assembler must read the source the same way,
 * and not accept only the twin. */
static bool check_twin(Program *program)
{
    Buffer original = {0};
    if (!assemble_text(program, program->job->source, &original))
        return fail(program, "the assembler does not accept it");
    const bool same = load_the_same(&original, &program->twin);
    free(original.at);
    return same || fail(program, "the assembler does not read its text as the rewriter does");
}

static bool understand_text(Program *program)
{
    Probe probe = {0};
    const bool expands = needs_expansion(program);
    if (expands &&
        !(run_probe(program, &probe) && expand(program, &probe, (size_t)MAX_EXPANSION_MIB << 20)))
        return false;
    if (!parse(program) || program->is_instrumented || !assemble_twin(program))
        return false;
    return !(expands || may_be_misread(program)) || check_twin(program);
}

static bool run_passes(Program *program)
{
    Program plain;
    if (!understand_text(program) || !match_plain(program, &plain))
        return false;
    decode(program);
    link_instructions(program);
    find_taken_addresses(program);
    program->differs_from_plain = find_differences(program, &plain);
    if (!find_hazards(program))
        return false;
    find_functions(program);
    pin_addresses(program);
    if (!check_plain_functions(program))
        return false;
    find_inlines(program);
    build_flow(program);
    find_liveness(program);
    estimate_frequencies(program);
    find_strides(program);
    if (!place_counters(program))
        return false;
    weigh_counters(program);
    instrument(program);
    return true;
}

static void warn_uncounted(Buffer *warnings, const char *file, const char *what, const char *reason)
{
    char *line = format_string("icc-wrap: warning: %s: %s is not counted: %s", file, what, reason);
    char *visible = NEW(char, 4 * strlen(line) + 1);
    strvis(visible, line, VIS_NL | VIS_TAB | VIS_CSTYLE | VIS_OCTAL);
    buffer_format(warnings, "%s\n", visible);
    free(visible);
    free(line);
}

/* One line for each reason. */
static void warn_of_uncounted_functions(const Program *program, Buffer *warnings)
{
    Names others = {0}; /* how many more functions share a reason */
    VEC(const Function *) firsts = {0};
    VEC_EACH(function, program->functions)
        if (function->uncounted && ++*names_slot(&others, text_of(function->uncounted)) == 0)
            VEC_PUSH(firsts, function);
    VEC_EACH(first, firsts) {
        const uint32_t more = names_find(&others, text_of((*first)->uncounted));
        char *label = label_of((*first)->name);
        char *what =
            more ? format_string("%s, like %u more,", label, more) : format_string("%s", label);
        warn_uncounted(warnings, program->source_name, what, (*first)->uncounted);
        free(what);
        free(label);
    }
    free(firsts.at);
    names_free(&others);
}

/* Each pass's scratch memory then serves the next, where new pages would cost as much as the work.
 */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
}

Rewritten rewrite_assembly(const RewriteJob *job)
{
    keep_freed_memory();
    Program *program = NEW(Program, 1);
    *program = read_program(job);
    Rewritten result = {.status = REWRITE_DONE};
    if (run_passes(program)) {
        result.program = program;
        result.differs_from_plain = program->differs_from_plain;
        result.status = program->assembler_warned ? REWRITE_DONE_WITH_MESSAGES : REWRITE_DONE;
        warn_of_uncounted_functions(program, &result.warnings);
        return result;
    }
    if (program->is_instrumented)
        buffer_add_text(&result.assembly, job->source);
    else
        result = (Rewritten){.status = REWRITE_FAILED, .failure = program->failure};
    free(program);
    return result;
}

bool write_rewritten(const Rewritten *rewritten, FILE *file)
{
    Buffer out = {.drain = file};
    buffer_reserve(&out, CHUNK_SIZE);
    buffer_add_text(&out, buffer_text(&rewritten->assembly));
    if (rewritten->program) {
        emit_code(rewritten->program, &out);
        emit_plans(rewritten->program, &out);
    }
    buffer_drain(&out);
    free(out.at);
    const bool failed = ferror(file);
    return !fclose(file) && !failed;
}

/* The plan comes first, because the source may stop at `.end`. */
Rewritten mark_uncounted(const RewriteJob *job, const char *reason)
{
    const Program program = read_program(job);
    Rewritten result = {.status = REWRITE_DONE};
    emit_uncounted_plan(&program, reason, &result.assembly);
    buffer_add_string(&result.assembly, "# 1 ");
    add_quoted(&result.assembly, text_of(job->name));
    buffer_add_string(&result.assembly, "\n");
    buffer_add_text(&result.assembly, job->source);
    warn_uncounted(&result.warnings, program.source_name, "this file", reason);
    return result;
}
