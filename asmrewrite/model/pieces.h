/* The statements that have an address in code, and the labels that statements name. */
#ifndef ICC_ASMREWRITE_MODEL_PIECES_H
#define ICC_ASMREWRITE_MODEL_PIECES_H

#include "asmrewrite/model/object.h"

typedef enum {
    PIECE_LABEL,
    PIECE_INSTRUCTION,
    PIECE_DATA,
    PIECE_ALIGNMENT
} PieceKind;

/* A statement in a code section that has an address. */
typedef struct {
    uint32_t statement;
    uint32_t last_statement; /* it, or the last of the unwind directives that belong to it */
    uint32_t frame, frame_after;
    uint32_t syntax; /* the statement that chose the syntax in force */
    int32_t subsection;
    uint32_t source_file, source_line; /* from .loc */
    uint32_t first_reference, reference_count;
    uint32_t section, offset, size; /* assemble_twin() */
    uint8_t kind;                   /* PieceKind */
    bool handwritten : 1;
    bool is_string : 1;
    bool is_directive : 1;
    bool follows_function : 1; /* a .size or .cfi_endproc comes just before */
    bool mentions_dot : 1;
    bool is_needed : 1;        /* false for a label that only debugging information uses */
    bool address_is_used : 1;  /* a label that anything but a direct branch names */
    bool is_table_base : 1;    /* a label that the entries of some table are relative to */
    bool is_named_in_data : 1; /* a label whose address something other than an instruction takes */
    bool may_be_compared : 1;  /* a label whose address may serve for more than going there */
    bool is_tool_site : 1;     /* a label that a table for tracers and debuggers names */
} Piece;

/* A statement names a label in code. */
typedef struct {
    uint32_t statement;
    uint32_t label; /* a piece */
    bool is_subtracted : 1;
    bool is_difference : 1; /* something is subtracted from it */
    bool in_exception_table : 1;
    bool has_offset : 1; /* as in label+4 */
} Reference;

static inline SectionOffset place_of_piece(const Piece *piece)
{
    return (SectionOffset){piece->section, piece->offset};
}

#endif
