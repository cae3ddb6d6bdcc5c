#include "asmrewrite/edit/editor.h"

static void move_cursor(Editor *editor, uint32_t piece, uint32_t offset)
{
    const Piece *at = &editor->program->pieces.at[piece];
    const bool is_after = offset == AFTER_STATEMENT;
    editor->cursor = (Edit){is_after ? at->last_statement : at->statement, piece, .offset = offset};
    editor->cursor_used = false;
    editor->frame = is_after ? at->frame_after : at->frame;
}

void edit_before_piece(Editor *editor, uint32_t piece)
{
    move_cursor(editor, piece, editor->program->pieces.at[piece].offset);
}

void edit_after_piece(Editor *editor, uint32_t piece)
{
    move_cursor(editor, piece, AFTER_STATEMENT);
}

void edit_before(Editor *editor, const Instruction *instruction)
{
    if (instruction->keeps_label)
        edit_before_piece(editor, instruction->piece - 1);
    else
        move_cursor(editor, instruction->piece, instruction->offset);
}

void edit_after(Editor *editor, const Instruction *instruction)
{
    const Piece *piece = &editor->program->pieces.at[instruction->last_piece];
    const uint32_t end = instruction->offset + instruction->facts.length;
    const bool is_inside = end < piece->offset + piece->size && !instruction->skips_gap;
    move_cursor(editor, instruction->last_piece, is_inside ? end : AFTER_STATEMENT);
}

void edit_instead_of(Editor *editor, const Instruction *instruction)
{
    const Program *program = editor->program;
    const uint32_t section = place_of(program, instruction).section;
    const uint32_t end = instruction->offset + instruction->facts.length;
    for (uint32_t i = instruction->piece; i <= instruction->last_piece; i++) {
        const Piece *piece = &program->pieces.at[i];
        if (piece->section != section || !piece->size)
            continue;
        const uint32_t from = i == instruction->piece ? instruction->offset : piece->offset;
        const uint32_t to = i == instruction->last_piece ? end : piece->offset + piece->size;
        move_cursor(editor, i, from);
        editor->cursor.removed = to - from;
        edit_notes(editor);
    }
}

Buffer *edit_notes(Editor *editor)
{
    Edits *edits = editor->edits;
    editor->cursor.text_start = (uint32_t)edits->text.length;
    if (!editor->cursor_used)
        VEC_PUSH(edits->all, editor->cursor);
    editor->cursor_used = true;
    return &edits->text;
}

Buffer *edit_code(Editor *editor)
{
    editor->range_is_empty = false;
    return edit_notes(editor);
}

void start_range(Editor *editor, Range range)
{
    UnitRanges *ranges = editor->ranges;
    if (editor->range_is_empty) {
        VEC_LAST(ranges->starts).range = range;
        VEC_LAST(ranges->starts).pending = editor->pending;
        return;
    }
    const Label label = numbered_label(RANGE_LABEL, editor->label_count);
    define_label(editor, &label);
    VEC_PUSH(ranges->starts, (RangeStart){range, editor->pending, editor->label_count++});
    editor->range_is_empty = true;
}

Label numbered_label(const char *prefix, uint32_t number)
{
    Label label = {0};
    size_t end = (size_t)(stpcpy(label.name, prefix) - label.name) + 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        end++;
    do
        label.name[--end] = (char)('0' + number % 10);
    while (number /= 10);
    return label;
}

Label new_label(Editor *editor)
{
    return numbered_label(STUB_LABEL, editor->label_count++);
}

void define_label(Editor *editor, const Label *label)
{
    Buffer *out = edit_notes(editor);
    buffer_add_string(out, label->name);
    buffer_add_string(out, ":\n");
}
