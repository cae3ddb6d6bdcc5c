/* Records edits to one section's text, in address order, and the ranges that they make. */
#ifndef ICC_ASMREWRITE_EDIT_EDITOR_H
#define ICC_ASMREWRITE_EDIT_EDITOR_H

#include "asmrewrite/edit/edits.h"
#include "asmrewrite/model/program.h"

typedef struct {
    const Program *program;
    Edits *edits;
    UnitRanges *ranges; /* of the unit in hand */
    Edit cursor;        /* where text goes */
    bool cursor_used;   /* the last edit is the cursor's */
    uint32_t frame;     /* in force at the cursor */
    bool range_is_empty;
    uint32_t label_count;
    IccPending pending; /* the optional modes' note on the ranges that start now */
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
    editor->range_is_empty = false;
}

/* The addresses from the cursor on stand for `range`. */
void start_range(Editor *editor, Range range);

typedef struct {
    char name[32];
} Label;

Label numbered_label(const char *prefix, uint32_t number);
Label new_label(Editor *editor);
void define_label(Editor *editor, const Label *label);

#endif
