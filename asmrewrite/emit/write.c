#include "asmrewrite/emit/write.h"

#include "asmrewrite/text/quote.h"

#include <stdlib.h>

typedef struct {
    const Program *program;
    const Edits *edits;
    Buffer *out;
    /* For hand-written files the assembler makes debugging information from line numbers, so
     * everything added to a statement stays on its line. */
    bool keeps_lines;
    Origin line;
} Writer;

static void go_to_line(Writer *writer, Origin origin)
{
    enum {
        LONGEST_GAP = 8
    };
    if (origin.file == writer->line.file && origin.line - writer->line.line <= LONGEST_GAP) {
        for (; writer->line.line < origin.line; writer->line.line++)
            buffer_add_string(writer->out, "\n");
        return;
    }
    buffer_format(writer->out, "%s# %u ", writer->line.file == NO_INDEX ? "" : "\n", origin.line);
    add_quoted(writer->out, text_of(writer->program->files.at[origin.file]));
    buffer_add_string(writer->out, "\n");
    writer->line = origin;
}

static void write_statement(const Writer *writer, Text text)
{
    if (!writer->keeps_lines && text.at[text.length - 1] != ':')
        buffer_add(writer->out, "\t", 1);
    buffer_add_text(writer->out, text);
    buffer_add_string(writer->out, writer->keeps_lines ? " ; " : "\n");
}

static void write_added(const Writer *writer, uint32_t index)
{
    const Program *program = writer->program;
    const Edit *edit = &writer->edits->all.at[index];
    const size_t end =
        index + 1 < writer->edits->all.count ? edit[1].text_start : writer->edits->text.length;
    const uint32_t syntax = program->pieces.at[edit->piece].syntax;
    if (syntax != NO_INDEX)
        write_statement(writer, text_of(program->target->own_syntax));
    for (Text rest = {writer->edits->text.at + edit->text_start, end - edit->text_start};
         rest.length;) {
        const size_t length = (size_t)((const char *)rawmemchr(rest.at, '\n') - rest.at);
        write_statement(writer, (Text){rest.at, length});
        rest = text_skip(rest, length + 1);
    }
    if (syntax != NO_INDEX)
        write_statement(writer, program->statements.at[syntax].text);
}

static void write_bytes(const Writer *writer, const Piece *piece, uint32_t from, uint32_t to)
{
    if (from == to)
        return;
    Buffer text = {0};
    buffer_add_string(&text, ".ascii ");
    add_quoted(&text,
               (Text){writer->program->sections.at[piece->section].code.at + from, to - from});
    write_statement(writer, buffer_text(&text));
    free(text.at);
}

/* `edit` up to `end` are the numbers of the statement's edits, in address order. */
static void write_edited(const Writer *writer, Text text, const uint32_t *edit, const uint32_t *end)
{
    const Program *program = writer->program;
    const Piece *cut = NULL; /* the statement's piece, once it cannot be written as it was */
    uint32_t written = 0;
    for (; edit < end && writer->edits->all.at[*edit].offset != AFTER_STATEMENT; edit++) {
        const Edit *at = &writer->edits->all.at[*edit];
        const Piece *piece = &program->pieces.at[at->piece];
        write_bytes(writer, piece, cut ? written : piece->offset, at->offset);
        write_added(writer, *edit);
        written = at->offset + at->removed;
        cut = written == piece->offset ? NULL : piece;
    }
    if (cut)
        write_bytes(writer, cut, written, cut->offset + cut->size);
    else
        write_statement(writer, text);
    for (; edit < end; edit++)
        write_added(writer, *edit);
}

void emit_code(const Program *program, const Edits *edits, Buffer *out)
{
    Links links = {0};
    VEC_RESERVE(links, edits->all.count);
    for (uint32_t i = 0; i < edits->all.count; i++)
        VEC_PUSH(links, (Link){edits->all.at[i].statement, i});
    const Neighbours own = successors_in(&links, program->statements.count);
    Writer writer = {program, edits, out, !program->job->from_compiler, {.file = NO_INDEX}};
    for (uint32_t i = 0; i < program->statements.count; i++) {
        const Statement *statement = &program->statements.at[i];
        if (writer.keeps_lines)
            go_to_line(&writer, statement->origin);
        write_edited(&writer, statement->text, own.at + own.first[i], own.at + own.first[i + 1]);
    }
    buffer_add_string(out, "\n");
    neighbours_free(&own);
    free(links.at);
}
