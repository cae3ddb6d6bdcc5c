#include "asmrewrite/read/source.h"

#include "asmrewrite/read/assembler.h"
#include "asmrewrite/read/expand.h"
#include "asmrewrite/read/parse.h"
#include "asmrewrite/read/twin.h"

#include <stdlib.h>

Program split_source(const RewriteJob *job, const Target *target)
{
    enum {
        SHORT_STATEMENT = 12
    };
    Program program = {.job = job, .target = target};
    const Dialect dialect = {&program.files, job->assembler_is_llvm, job->from_compiler,
                             target->hash_is_operand};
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

bool read_source(Program *program)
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
