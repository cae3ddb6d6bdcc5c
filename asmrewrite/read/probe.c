/* Has the assembler record its decisions: see expand.h. */
#include "asmrewrite/read/assembler.h"
#include "asmrewrite/read/expand.h"
#include "asmrewrite/text/macro.h"
#include "support/files.h"

#include <stdlib.h>

#define DECISIONS ".icc.decisions"
#define IS_ALTERNATE ".Licc.alternate"

typedef struct {
    uint32_t branch;
    bool has_else;
} Conditional;

typedef struct {
    Program *program;
    Probe *probe;
    Names macros;
    VEC(Scratch) copies; /* of the included files */
    VEC(Conditional) open;
} Prober;

static const char *find_include(const RewriteJob *job, const char *name, Buffer *contents)
{
    if (strcmp(name, "-") != 0 && read_file(name, MAX_ASSEMBLY_SIZE, contents))
        return name;
    for (uint32_t i = 1; i < job->assembler.count; i++) {
        const char *word = job->assembler.at[i];
        if (!text_starts(text_of(word), "-I") || (!word[2] && i + 1 == job->assembler.count))
            continue;
        char *path = format_string("%s/%s", word[2] ? word + 2 : job->assembler.at[++i], name);
        if (read_file(path, MAX_ASSEMBLY_SIZE, contents))
            return path;
        free(path);
    }
    return NULL;
}

/* A missing file is no error yet: a conditional may skip it. */
static void load_include(Prober *prober, Text operands)
{
    Program *program = prober->program;
    Text rest = operands;
    const char *name = take_string(&rest);
    if (!name || names_find(&prober->probe->included, operands) != NO_INDEX)
        return;
    Buffer contents = {0};
    const char *path = find_include(program->job, name, &contents);
    if (!path)
        return;
    Statements statements = {0};
    split_statements(&statements, buffer_text(&contents),
                     (Origin){add_file_name(&program->files, path), 1, true},
                     &(Dialect){&program->files, program->job->assembler_is_llvm, false,
                                program->target->hash_is_operand});
    free(contents.at);
    *names_slot(&prober->probe->included, operands) = prober->probe->files.count;
    VEC_PUSH(prober->probe->files, statements);
    VEC_PUSH(prober->copies, scratch_create((Text){0}));
}

static void survey(Prober *prober, Statements statements)
{
    VEC_EACH(statement, statements) {
        Text operands;
        const MacroWord word = macro_word(statement, &operands);
        if (word == WORD_INCLUDE)
            load_include(prober, operands);
        else if (word == WORD_MACRO)
            *macro_entry(&prober->macros, take_name(&operands), prober->program->job) = 0;
    }
}

static void record(Buffer *out, Text expression)
{
    buffer_format(out, ".pushsection " DECISIONS "\n.quad %.*s\n.popsection\n",
                  TEXT_ARGS(expression));
}

static void record_branch(Buffer *out, uint32_t branch)
{
    const char *number = format_string("%u", branch);
    record(out, text_of(number));
    free((void *)number);
}

static void record_arguments(const Prober *prober, Buffer *out, Text call)
{
    if (find_macro(&prober->macros, take_name(&call), prober->program->job) == NO_INDEX)
        return;
    while (call.length) {
        Text argument = take_operand(&call);
        if (!take_character(&argument, '%'))
            continue;
        buffer_add_string(out, ".if " IS_ALTERNATE "\n");
        record(out, argument);
        buffer_add_string(out, ".endif\n");
    }
}

static void add_before(Prober *prober, Buffer *out, const Statement *statement, MacroWord word,
                       Text operands)
{
    if (word == WORD_REPT) {
        record(out, operands);
    } else if (word == WORD_OTHER && !statement->is_label) {
        record_arguments(prober, out, statement->text);
    } else if (word == WORD_ENDIF && prober->open.count) {
        const Conditional closed = prober->open.at[--prober->open.count];
        if (closed.has_else)
            return;
        buffer_add_string(out, ".else\n");
        record_branch(out, closed.branch + 1);
    }
}

static void add_after(Prober *prober, Buffer *out, MacroWord word)
{
    if (word == WORD_IF) {
        VEC_PUSH(prober->open, (Conditional){0});
        record_branch(out, 0);
    } else if ((word == WORD_ELSEIF || word == WORD_ELSE) && prober->open.count) {
        VEC_LAST(prober->open).has_else = word == WORD_ELSE;
        record_branch(out, ++VEC_LAST(prober->open).branch);
    } else if (word == WORD_ALTMACRO || word == WORD_NOALTMACRO) {
        buffer_format(out, ".set " IS_ALTERNATE ", %d\n", word == WORD_ALTMACRO);
    }
}

static void write_probe(Prober *prober, Statements statements, Buffer *out)
{
    VEC_EACH(statement, statements) {
        Text operands;
        const MacroWord word = macro_word(statement, &operands);
        const uint32_t file =
            word == WORD_INCLUDE ? names_find(&prober->probe->included, operands) : NO_INDEX;
        add_before(prober, out, statement, word, operands);
        if (file < prober->copies.count)
            buffer_format(out, ".include \"%s\"", prober->copies.at[file].path);
        else
            buffer_add_text(out, statement->text);
        buffer_add_string(out, "\n");
        add_after(prober, out, word);
    }
}

bool run_probe(Program *program, Probe *probe)
{
    Prober prober = {program, .probe = probe};
    survey(&prober, program->statements);
    for (uint32_t i = 0; i < probe->files.count; i++)
        survey(&prober, probe->files.at[i]);

    Buffer text = {0};
    bool written = true;
    for (uint32_t i = 0; i < prober.copies.count; i++, text.length = 0) {
        write_probe(&prober, probe->files.at[i], &text);
        written &= write_all(prober.copies.at[i].descriptor, buffer_text(&text));
    }
    add_after(&prober, &text,
              starts_in_alternate_mode(program->job) ? WORD_ALTMACRO : WORD_NOALTMACRO);
    write_probe(&prober, program->statements, &text);
    const bool assembled = written && assemble_text(program, buffer_text(&text), &probe->object);
    VEC_EACH(copy, prober.copies)
        scratch_close(copy);
    free(prober.copies.at);
    free(prober.open.at);
    free(text.at);
    if (!assembled)
        return fail(program, "the assembler does not accept it with its conditionals traced");

    for (Text rest = section_contents(&probe->object, DECISIONS); rest.length >= sizeof(int64_t);
         rest = text_skip(rest, sizeof(int64_t))) {
        VEC_PUSH(probe->decisions, 0);
        memcpy(&VEC_LAST(probe->decisions), rest.at, sizeof(int64_t));
    }
    return true;
}
