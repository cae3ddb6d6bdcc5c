#include "asmrewrite/model/program.h"

uint32_t instruction_over(const Program *program, SectionOffset place)
{
    if (place.section == NO_INDEX)
        return NO_INDEX;
    const Section *section = &program->sections.at[place.section];
    const Instruction *all = program->instructions.at;
    if (place.offset >= section->code.length)
        return NO_INDEX;
    uint32_t at = section->instruction_index[place.offset / STRETCH];
    while (at < section->instruction_end && all[at].offset + all[at].facts.length <= place.offset)
        at++;
    return at < section->instruction_end && all[at].offset <= place.offset ? at : NO_INDEX;
}

uint32_t instruction_at(const Program *program, SectionOffset place)
{
    const uint32_t index = instruction_over(program, place);
    return index != NO_INDEX && program->instructions.at[index].offset == place.offset ? index
                                                                                       : NO_INDEX;
}

Destination destination_of(const Program *program, const Instruction *instruction)
{
    const SectionOffset place = place_of(program, instruction);
    const uint32_t end = place.offset + instruction->facts.length;
    const Relocation *relocation = relocation_in(program, place, instruction->facts.length);
    if (!relocation)
        return (Destination){{place.section, end + (uint32_t)instruction->facts.displacement},
                             NO_INDEX};
    const Symbol *symbol = &program->symbols.at[relocation->symbol];
    if (relocation->kind != RELOCATION_RELATIVE || symbol->type == STT_GNU_IFUNC)
        return (Destination){{NO_INDEX, 0}, relocation->symbol};
    const uint32_t offset =
        symbol->offset + (uint32_t)relocation->addend + bias_of(program, instruction, relocation);
    const bool is_certain = symbol->section != NO_INDEX && !symbol->is_global;
    return (Destination){{symbol->section, offset}, is_certain ? NO_INDEX : relocation->symbol};
}

const Piece *label_named_by(const Program *program, const Instruction *branch)
{
    const Piece *piece = &program->pieces.at[branch->last_piece];
    if (piece->kind != PIECE_INSTRUCTION || piece->reference_count != 1 || piece->mentions_dot)
        return NULL;
    const Reference *reference = &program->references.at[piece->first_reference];
    return reference->has_offset ? NULL : &program->pieces.at[reference->label];
}

const Symbol *local_symbol_over(const Program *program, const Symbol *section, int64_t offset)
{
    const Symbol *last = NULL; /* of those that start no later */
    for (uint32_t low = 0, high = program->local_symbols.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const Symbol *symbol = &program->symbols.at[program->local_symbols.at[middle]];
        if (symbol->elf_section < section->elf_section ||
            (symbol->elf_section == section->elf_section && symbol->offset <= offset)) {
            last = symbol;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return last && last->elf_section == section->elf_section &&
                   (offset == last->offset || offset - last->offset < last->size)
               ? last
               : NULL;
}

const Relocation *relocation_in(const Program *program, SectionOffset place, uint32_t size)
{
    const Section *section = &program->sections.at[place.section];
    if (!section->relocation_index || place.offset >= section->code.length)
        return NULL;
    const Relocation *at =
        section->relocations.at + section->relocation_index[place.offset / STRETCH];
    const Relocation *const end = section->relocations.at + section->relocations.count;
    while (at < end && at->offset < place.offset)
        at++;
    return at < end && at->offset - place.offset < size ? at : NULL;
}
