#include "asmrewrite/decode/addresses.h"

static Instruction *take_address(Program *program, SectionOffset place, bool may_be_compared)
{
    const uint32_t index = instruction_at(program, place);
    if (index == NO_INDEX)
        return NULL;
    Instruction *instruction = &program->instructions.at[index];
    instruction->address_taken = true;
    instruction->is_compared |= may_be_compared;
    return instruction;
}

static void follow_text(Program *program)
{
    VEC_EACH(instruction, program->instructions) {
        const Piece *piece = &program->pieces.at[instruction->last_piece];
        for (uint32_t i = 0; i < piece->reference_count && !is_direct(instruction); i++) {
            const Reference *reference = &program->references.at[piece->first_reference + i];
            Piece *label = &program->pieces.at[reference->label];
            label->address_is_used = label->may_be_compared = true;
        }
    }
    VEC_EACH(piece, program->pieces) {
        const bool is_named_in_code = piece->address_is_used;
        piece->address_is_used |= piece->is_named_in_data;
        Instruction *taken = piece->address_is_used ? take_address(program, place_of_piece(piece),
                                                                   piece->may_be_compared)
                                                    : NULL;
        if (taken)
            taken->may_catch |= is_named_in_code && !piece->is_table_base;
    }
    VEC_EACH(reference, program->references) {
        if (!reference->in_exception_table || reference->is_subtracted)
            continue;
        const Piece *label = &program->pieces.at[reference->label];
        const uint32_t index = instruction_at(program, place_of_piece(label));
        if (index != NO_INDEX)
            program->instructions.at[index].may_catch = true;
    }
}

static bool has_label(const Program *program, const Instruction *instruction)
{
    const Piece *piece = &program->pieces.at[instruction->piece];
    if (instruction->offset != piece->offset)
        return false;
    while (piece-- > program->pieces.at && !piece->size)
        if (piece->kind == PIECE_LABEL)
            return true;
    return false;
}

/* Only a label moves with its instruction. `may_be_offset` if the text explains the place as some
 * distance from a label, which hazards.c judges. */
static void reach(Program *program, Hazards *hazards, SectionOffset place, bool may_be_offset)
{
    const uint32_t index = instruction_at(program, place);
    if (index == NO_INDEX || program->instructions.at[index].address_taken)
        return;
    const Instruction *instruction = &program->instructions.at[index];
    if (!place.offset || has_label(program, instruction))
        take_address(program, place, true);
    else if (!may_be_offset && instruction->handwritten)
        add_hazard(hazards, place, "an address in its code is given as a number");
}

static void follow_relocation(Program *program, Hazards *hazards, const Relocation *relocation,
                              bool may_be_offset)
{
    const Symbol *symbol = &program->symbols.at[relocation->symbol];
    const int64_t offset =
        symbol->offset + (relocation->kind == RELOCATION_GOT ? 0 : relocation->addend);
    if (symbol->section == NO_INDEX || offset < 0 || offset > UINT32_MAX)
        return;
    /* A table's entry may count from the table's start, and then seems to name any place. */
    if (relocation->kind == RELOCATION_RELATIVE) {
        const Symbol *named = local_symbol_over(program, symbol, offset);
        if (!named || named->offset != offset)
            return;
    }
    reach(program, hazards, (SectionOffset){symbol->section, (uint32_t)offset}, may_be_offset);
}

static void follow_code_relocations(Program *program, Hazards *hazards, uint32_t section)
{
    VEC_EACH(relocation, program->sections.at[section].relocations) {
        const uint32_t index =
            instruction_over(program, (SectionOffset){section, relocation->offset});
        const Instruction *user = index == NO_INDEX ? NULL : &program->instructions.at[index];
        if (!user || !user->facts.is_relative || relocation->kind != RELOCATION_RELATIVE)
            follow_relocation(program, hazards, relocation,
                              user && program->pieces.at[user->last_piece].reference_count);
    }
}

static void follow_twin(Program *program, Hazards *hazards)
{
    VEC_EACH(symbol, program->symbols)
        if (symbol->is_global || symbol->type == STT_GNU_IFUNC)
            take_address(program, (SectionOffset){symbol->section, symbol->offset}, true);
    VEC_EACH(relocation, program->data_relocations)
        follow_relocation(program, hazards, relocation, false);
    for (uint32_t i = 0; i < program->sections.count; i++)
        follow_code_relocations(program, hazards, i);
    VEC_EACH(user, program->instructions)
        if (user->facts.is_relative && !is_direct(user))
            reach(program, hazards, destination_of(program, user).place,
                  program->pieces.at[user->last_piece].reference_count);
}

void find_taken_addresses(Program *program, Hazards *hazards)
{
    follow_text(program);
    follow_twin(program, hazards);
}
