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
    Program *program = editor->program;
    editor->cursor.text_start = (uint32_t)program->added_text.length;
    if (!editor->cursor_used)
        VEC_PUSH(program->edits, editor->cursor);
    editor->cursor_used = true;
    return &program->added_text;
}

Buffer *edit_code(Editor *editor)
{
    editor->span_is_empty = false;
    return edit_notes(editor);
}

static IccPending lag_in(const Editor *editor, Span span)
{
    const Unit *unit = editor->unit;
    IccPending lag = editor->lag;
    lag.instructions += unit->lags[span.node];
    if (span.node == ICC_OUTSIDE || span.node > 2 * unit->blocks.count)
        return lag;
    const Block *block = &editor->program->blocks.at[unit->blocks.at[(span.node - 1) / 2]];
    const uint32_t at_node =
        block->first_number + (span.node == ICC_BLOCK_END(block->number) ? length_of(block) : 0);
    lag.instructions += (int32_t)(span.instruction & ~ICC_RANGE_ORIGINAL) - (int32_t)at_node;
    const Program *program = editor->program;
    lag.owes_trips = span.step != NO_INDEX && !span.has_paid &&
                     program->blocks.at[program->instructions.at[span.step].block].pays_late;
    return lag;
}

void start_span(Editor *editor, Span span)
{
    Unit *unit = editor->unit;
    if (unit->lags) {
        unit->span_lags.count -= editor->span_is_empty;
        VEC_PUSH(unit->span_lags, lag_in(editor, span));
    }
    if (editor->span_is_empty) {
        VEC_LAST(unit->spans) = (IccRange){span.node, span.instruction};
        VEC_LAST(unit->span_trips) = (OwedTrips){span.step, span.holds_distance};
        return;
    }
    const Label label = numbered_label(SPAN_LABEL, editor->label_count);
    define_label(editor, &label);
    VEC_PUSH(unit->spans, (IccRange){span.node, span.instruction});
    VEC_PUSH(unit->span_trips, (OwedTrips){span.step, span.holds_distance});
    VEC_PUSH(unit->span_labels, editor->label_count++);
    editor->span_is_empty = true;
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
