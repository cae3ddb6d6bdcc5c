/* The instructions of the plain code, and the functions that they make up. */
#ifndef ICC_ASMREWRITE_MODEL_CODE_H
#define ICC_ASMREWRITE_MODEL_CODE_H

#include "asmrewrite/target/facts.h"

/* Instructions are in address order, section by section. Each group of fields names the pass that
 * fills it. */
typedef struct {
    /* decode() */
    Facts facts;
    uint32_t offset;
    uint32_t piece, last_piece;
    bool handwritten : 1;
    bool falls : 1;       /* control can go on to the next instruction */
    bool open_before : 1; /* the text can be cut before it */
    bool open_after : 1;  /* and after it */
    bool is_padding : 1;  /* the instrumented code has padding of its own instead */
    bool follows_gap : 1; /* data or an alignment lies before it */
    bool skips_gap : 1;   /* it jumps over the rest of its own padding */

    /* decode(), link_branches() and pin_addresses() each set some */
    bool glued : 1;       /* no code may come just before it */
    bool glued_after : 1; /* or just after it */
    bool keeps_label : 1; /* added code goes before the label on it, which is a tool's */

    bool in_exclusive : 1; /* glue_exclusives(): it lies on a way from such a load to its store */

    /* find_taken_addresses() */
    bool address_taken : 1;
    bool is_compared : 1; /* the program may hold its address against another; see Piece */
    bool may_catch : 1;   /* an exception table or another instruction takes its address */

    /* link_branches() */
    bool needs_new_target : 1; /* its text would miss the target once code has moved */
    bool is_targeted : 1;      /* by a direct branch or call */
    bool is_called : 1;
    bool is_jumped_to : 1;
    bool shared_only : 1; /* see ICC_INSTRUCTION_SHARED_ONLY */
    int8_t shift;         /* see ICC_INSTRUCTION_SHIFT_BIT */
    uint32_t target; /* the instruction in this file that a direct branch or call surely reaches */
    uint32_t callee; /* the symbol that it names instead */

    uint32_t function; /* find_functions() */
    uint32_t block;    /* build_flow() */
} Instruction;

typedef struct {
    const char *name;
    uint32_t section, offset, size;
    uint32_t first_instruction, instruction_end;
    uint32_t first_block, block_end; /* build_flow() */
    uint32_t returns_to;             /* a node */
    const char *uncounted;           /* why it is left as it is, or null */
    bool has_symbol, is_typed, is_global, is_resolver;
    bool is_cold_part; /* of another function */
} Function;

static inline bool is_call(const Instruction *instruction)
{
    return instruction->facts.control == CONTROL_CALL ||
           instruction->facts.control == CONTROL_INDIRECT_CALL;
}

static inline bool is_direct(const Instruction *instruction)
{
    return instruction->facts.control == CONTROL_BRANCH ||
           instruction->facts.control == CONTROL_JUMP || instruction->facts.control == CONTROL_CALL;
}

static inline bool is_pinned_trap(const Instruction *instruction)
{
    return instruction->facts.control == CONTROL_TRAP && instruction->glued;
}

static inline bool starts_block(const Instruction *instruction, const Instruction *previous)
{
    return instruction->is_targeted || instruction->address_taken || !previous->falls ||
           previous->skips_gap || previous->facts.control != CONTROL_NONE;
}

#endif
