/* Records edits to one section's text, in address order, and the spans that they make. */
#ifndef ICC_ASMREWRITE_EDITOR_H
#define ICC_ASMREWRITE_EDITOR_H

#include "asmrewrite/model/program.h"

typedef struct {
    Program *program;
    Unit *unit;
    Edit cursor;      /* where text goes */
    bool cursor_used; /* the last edit is the cursor's */
    uint32_t frame;   /* in force at the cursor */
    bool span_is_empty;
    uint32_t label_count;
    IccPending lag; /* of the spans that start now, beyond what their place accounts for */
} Editor;

/* Each moves the cursor. */
void edit_before_piece(Editor *editor, uint32_t piece);
void edit_after_piece(Editor *editor, uint32_t piece);
void edit_before(Editor *editor, const Instruction *instruction);
void edit_after(Editor *editor, const Instruction *instruction);
void edit_instead_of(Editor *editor, const Instruction *instruction);

/* Where to write, at the cursor: text that takes no space, and text that does. */
Buffer *edit_notes(Editor *editor);
Buffer *edit_code(Editor *editor);

/* Tells the editor that original code or data has gone by. */
static inline void pass_original(Editor *editor)
{
    editor->span_is_empty = false;
}

/* As IccRange, with Block.step while that register is owed to its counter. */
typedef struct {
    uint32_t node, instruction, step;
    bool has_paid;       /* the running total has had the loop's trips already */
    bool holds_distance; /* as in IccInduction */
} Span;

void start_span(Editor *editor, Span span);

typedef struct {
    char name[32];
} Label;

Label numbered_label(const char *prefix, uint32_t number);
Label new_label(Editor *editor);
void define_label(Editor *editor, const Label *label);

/* Does nothing unless `top` is the first block of a small loop. */
void realign_loop(Editor *editor, const Block *top);

#endif
