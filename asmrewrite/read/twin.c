#include "asmrewrite/read/twin.h"

#include "asmrewrite/read/assembler.h"
#include "asmrewrite/read/object_reader.h"

#include <stdlib.h>

static Buffer twin_text(const Program *program)
{
    Buffer text = {0};
    buffer_reserve(&text, program->job->source.length);
    /* Leaving .loc out more than halves the assembler's time. */
    for (uint32_t i = 0; i < program->views.count && program->may_have_inlines; i++)
        buffer_format(&text, "%.*s=0\n", TEXT_ARGS(program->views.at[i]));
    uint32_t piece = 0;
    for (uint32_t i = 0; i < program->statements.count; i++) {
        if (piece < program->pieces.count && program->pieces.at[piece].statement == i &&
            program->pieces.at[piece++].is_needed) {
            buffer_add_string(&text, MARKER);
            buffer_add_number(&text, piece - 1);
            buffer_add_string(&text, ":");
        }
        if (program->statements.at[i].in_twin) {
            buffer_add_text(&text, program->statements.at[i].text);
            buffer_add_string(&text, "\n");
        }
    }
    return text;
}

static int by_subsection(const void *left, const void *right, void *pieces)
{
    const Piece *a = (const Piece *)pieces + *(const uint32_t *)left;
    const Piece *b = (const Piece *)pieces + *(const uint32_t *)right;
    if (a->subsection != b->subsection)
        return a->subsection < b->subsection ? -1 : 1;
    return (a > b) - (a < b);
}

/* An assembler puts the literals that no directive has placed after a section's last statement. */
static uint32_t end_of_statements(const Program *program, const Section *section)
{
    const Piece *last = &program->pieces.at[VEC_LAST(section->pieces)];
    const uint32_t size = program->target->instruction_size, end = (uint32_t)section->code.length;
    if (!size || (last->kind != PIECE_LABEL && last->is_directive))
        return end;
    const uint32_t own_end = last->offset + (last->kind == PIECE_LABEL ? 0 : size);
    return own_end < end ? own_end : end;
}

/* Each piece reaches to the next, and together they must cover the section. */
static bool measure_pieces(Program *program, Section *section)
{
    if (!section->pieces.count || section->code.length > MAX_ASSEMBLY_SIZE)
        return false;
    bool has_subsections = false;
    VEC_EACH(index, section->pieces)
        has_subsections |= program->pieces.at[*index].subsection != 0;
    if (has_subsections)
        qsort_r(section->pieces.at, section->pieces.count, sizeof(uint32_t), by_subsection,
                program->pieces.at);
    uint32_t end = end_of_statements(program, section);
    for (uint32_t i = section->pieces.count; i-- > 0;) {
        Piece *piece = &program->pieces.at[section->pieces.at[i]];
        if (piece->offset > end || (piece->kind == PIECE_LABEL && piece->offset != end))
            return false;
        piece->size = end - piece->offset;
        end = piece->offset;
    }
    return end == 0;
}

bool assemble_twin(Program *program)
{
    const Buffer text = twin_text(program);
    const bool assembled = assemble_text(program, buffer_text(&text), &program->twin);
    free(text.at);
    if (!assembled)
        return fail(program, "the assembler does not accept it with markers added");
    if (!read_object(program))
        return false;
    for (uint32_t i = 0; i < program->pieces.count; i++)
        if (program->pieces.at[i].section != NO_INDEX)
            VEC_PUSH(program->sections.at[program->pieces.at[i].section].pieces, i);
    VEC_EACH(section, program->sections)
        if (!measure_pieces(program, section))
            return fail(program,
                        format_string("the layout of section %s is not understood", section->name));
    return true;
}
