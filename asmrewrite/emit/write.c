/* Writes the statements out again, with the edits. */
#include "asmrewrite/graph/graph.h"
#include "asmrewrite/model/program.h"
#include "asmrewrite/text/quote.h"

#include <stdlib.h>

typedef struct {
    const Program *program;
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
    const Edit *edit = &program->edits.at[index];
    const size_t end =
        index + 1 < program->edits.count ? edit[1].text_start : program->added_text.length;
    const uint32_t syntax = program->pieces.at[edit->piece].syntax;
    if (syntax != NO_INDEX)
        write_statement(writer, text_of(program->target->own_syntax));
    for (Text rest = {program->added_text.at + edit->text_start, end - edit->text_start};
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
    for (; edit < end && program->edits.at[*edit].offset != AFTER_STATEMENT; edit++) {
        const Edit *at = &program->edits.at[*edit];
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

void emit_code(const Program *program, Buffer *out)
{
    Links links = {0};
    VEC_RESERVE(links, program->edits.count);
    for (uint32_t i = 0; i < program->edits.count; i++)
        VEC_PUSH(links, (Link){program->edits.at[i].statement, i});
    const Neighbours edits = successors_in(&links, program->statements.count);
    Writer writer = {program, out, !program->job->from_compiler, {.file = NO_INDEX}};
    for (uint32_t i = 0; i < program->statements.count; i++) {
        const Statement *statement = &program->statements.at[i];
        if (writer.keeps_lines)
            go_to_line(&writer, statement->origin);
        write_edited(&writer, statement->text, edits.at + edits.first[i],
                     edits.at + edits.first[i + 1]);
    }
    buffer_add_string(out, "\n");
    neighbours_free(&edits);
    free(links.at);
}
