#include "asmrewrite/decode/computed_jumps.h"

#include <stdlib.h>

static const char reason[] = "it is entered by a computed address";

static bool has_alignment_before(const Program *program, const Instruction *instruction)
{
    uint32_t piece = instruction->piece;
    while (piece && program->pieces.at[piece - 1].kind == PIECE_LABEL)
        piece--;
    return piece && program->pieces.at[piece - 1].kind == PIECE_ALIGNMENT;
}

/* Nobody aligns dead code, or writes it again and again. */
static void check_nameless_code(const Program *program, Hazards *hazards, const bool *is_named)
{
    uint32_t stretches = 0;
    for (uint32_t i = 1; i < program->instructions.count; i++) {
        const Instruction *instruction = &program->instructions.at[i], *previous = instruction - 1;
        if (is_named[i] || instruction->is_targeted || instruction->address_taken) {
            stretches = 0;
            continue;
        }
        if (!instruction->handwritten || !previous->handwritten || previous->falls ||
            is_call(previous) || is_filler(&instruction->facts) ||
            instruction->offset <= previous->offset)
            continue;
        if (has_alignment_before(program, instruction) || ++stretches > 1)
            add_row_hazard(hazards, place_of(program, previous), reason);
    }
}

static bool jumps_to_a_sum(const Program *program, const Instruction *jump)
{
    enum {
        LOOK_BEHIND = 16
    };
    const Control control = jump->facts.control;
    if (!jump->handwritten || jump->facts.names_memory ||
        (control != CONTROL_INDIRECT_JUMP && control != CONTROL_INDIRECT_CALL))
        return false;
    for (const Instruction *at = jump; at > program->instructions.at && jump - at < LOOK_BEHIND;) {
        if (!(--at)->falls || is_call(at))
            break;
        if (at->facts.result & jump->facts.reads)
            return at->facts.is_arithmetic &&
                   (at->facts.names_memory || __builtin_popcount(at->facts.reads) > 1);
    }
    return false;
}

/* Without a table of label differences, the other term of the sum can only be a size. */
static void check_sums(const Program *program, Hazards *hazards, const bool *is_mentioned)
{
    VEC_EACH(reference, program->references)
        if (reference->is_difference && !reference->in_exception_table)
            return;
    bool has_sum = false;
    VEC_EACH(instruction, program->instructions)
        has_sum |= jumps_to_a_sum(program, instruction);
    for (uint32_t i = 0; i < program->instructions.count && has_sum; i++) {
        const Instruction *instruction = &program->instructions.at[i];
        if (is_mentioned[i] && instruction->handwritten)
            add_row_hazard(hazards, place_of(program, instruction), reason);
    }
}

static void note(const Program *program, bool *flags, SectionOffset place)
{
    const uint32_t index = instruction_at(program, place);
    if (index != NO_INDEX)
        flags[index] = true;
}

void find_computed_jumps(const Program *program, Hazards *hazards)
{
    bool has_handwritten = false;
    VEC_EACH(instruction, program->instructions)
        has_handwritten |= instruction->handwritten;
    if (!has_handwritten)
        return;
    bool *is_named = NEW(bool, program->instructions.count);
    bool *is_mentioned = NEW(bool, program->instructions.count); /* other than by a branch */
    VEC_EACH(symbol, program->symbols)
        if (symbol->type != STT_SECTION)
            note(program, is_named, (SectionOffset){symbol->section, symbol->offset});
    VEC_EACH(piece, program->pieces)
        if (piece->address_is_used)
            note(program, is_mentioned, place_of_piece(piece));
    check_nameless_code(program, hazards, is_named);
    check_sums(program, hazards, is_mentioned);
    free(is_named);
    free(is_mentioned);
}
