#include "asmrewrite/read/plain.h"

#include "asmrewrite/read/crel.h"
#include "asmrewrite/read/object_reader.h"

#include <stdlib.h>

static const char differs[] = "its assembly does not give the plain build's code";

/* Sections that share a name keep their order. */
static int by_name(const void *left, const void *right)
{
    const Section *a = *(const Section *const *)left, *b = *(const Section *const *)right;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static const Section **sections_by_name(const Program *program)
{
    const Section **sorted = NEW(const Section *, program->sections.count);
    for (uint32_t i = 0; i < program->sections.count; i++)
        sorted[i] = &program->sections.at[i];
    qsort(sorted, program->sections.count, sizeof(const Section *), by_name);
    return sorted;
}

static bool order_as_twin(const Program *program, Program *plain)
{
    const uint32_t count = program->sections.count;
    if (plain->sections.count != count)
        return false;
    const Section **ours = sections_by_name(program), **theirs = sections_by_name(plain);
    Section *ordered = NEW(Section, count);
    bool same_names = true;
    for (uint32_t i = 0; i < count; i++) {
        same_names &= !strcmp(ours[i]->name, theirs[i]->name);
        ordered[ours[i] - program->sections.at] = *theirs[i];
    }
    free(ours);
    free(theirs);
    free(plain->sections.at);
    plain->sections.at = ordered;
    return same_names;
}

/* clang pads each function with the nops of the CPU that it is tuned for, which the text does not
 * name. */
static bool differs_in_padding_alone(const Program *program, const Section *section, Text plain)
{
    if (section->code.length != plain.length)
        return false;
    VEC_EACH(index, section->pieces) {
        const Piece *piece = &program->pieces.at[*index];
        if (piece->kind != PIECE_ALIGNMENT &&
            memcmp(section->code.at + piece->offset, plain.at + piece->offset, piece->size) != 0)
            return false;
    }
    return true;
}

bool match_plain(Program *program, Program *plain)
{
    *plain = (Program){.target = program->target};
    if (!program->job->plain_object.length)
        return true;
    buffer_add_text(&plain->twin, buffer_text(&program->job->plain_object));
    expand_compact_relocations(&plain->twin);
    if (!read_object(plain) || !order_as_twin(program, plain))
        return fail(program, differs);
    for (uint32_t i = 0; i < program->sections.count; i++)
        if (differs_in_padding_alone(program, &program->sections.at[i], plain->sections.at[i].code))
            program->sections.at[i].code = plain->sections.at[i].code;
    return true;
}

/* A local target has many spellings: a label, or its section and an offset. */
static bool relocate_alike(const Program *program, const Relocation *ours, const Program *plain,
                           const Relocation *theirs)
{
    const Symbol *a = &program->symbols.at[ours->symbol], *b = &plain->symbols.at[theirs->symbol];
    return ours->offset == theirs->offset && ours->type == theirs->type &&
           a->is_global == b->is_global &&
           (!a->is_global || (ours->addend == theirs->addend && !strcmp(a->name, b->name)));
}

/* The offset of the first byte or relocation that differs, or NO_INDEX. */
static uint32_t first_difference(const Program *program, const Program *plain, uint32_t index)
{
    const Section *ours = &program->sections.at[index], *theirs = &plain->sections.at[index];
    if (!text_equal(ours->code, theirs->code)) {
        uint32_t offset = 0;
        while (offset + 1 < ours->code.length && offset < theirs->code.length &&
               ours->code.at[offset] == theirs->code.at[offset])
            offset++;
        return offset;
    }
    uint32_t same = 0;
    while (
        same < ours->relocations.count && same < theirs->relocations.count &&
        relocate_alike(program, &ours->relocations.at[same], plain, &theirs->relocations.at[same]))
        same++;
    const uint32_t a =
        same < ours->relocations.count ? ours->relocations.at[same].offset : NO_INDEX;
    const uint32_t b =
        same < theirs->relocations.count ? theirs->relocations.at[same].offset : NO_INDEX;
    return a < b ? a : b;
}

/* Apart from distances, which change when other functions do. */
static bool has_same_code(const Program *program, const Symbol *ours, const Program *plain,
                          const Symbol *theirs)
{
    const Text a = program->sections.at[ours->section].code;
    const Text b = plain->sections.at[ours->section].code;
    if (ours->size != theirs->size || (size_t)ours->offset + ours->size > a.length ||
        (size_t)theirs->offset + theirs->size > b.length)
        return false;
    for (uint32_t i = 0; i < ours->size; i++) {
        if (a.at[ours->offset + i] == b.at[theirs->offset + i])
            continue;
        const uint32_t index =
            instruction_over(program, (SectionOffset){ours->section, ours->offset + i});
        const Instruction *instruction =
            index == NO_INDEX ? NULL : &program->instructions.at[index];
        if (!instruction || !(is_direct(instruction) || instruction->facts.is_relative))
            return false;
    }
    return true;
}

/* One function of another size moves all that follow, so each is compared from its own start.
 * A section in which that finds a culprit has its difference taken out of `unexplained`. */
static void blame_functions(const Program *program, Hazards *hazards, const Program *plain,
                            uint32_t *unexplained)
{
    Names theirs = {0};
    for (uint32_t i = 0; i < plain->symbols.count; i++)
        *names_slot(&theirs, text_of(plain->symbols.at[i].name)) = i;
    VEC_EACH(symbol, program->symbols) {
        if (symbol->section == NO_INDEX || !symbol->size || !is_function_symbol(symbol))
            continue;
        const uint32_t other = names_find(&theirs, text_of(symbol->name));
        if (other != NO_INDEX && has_same_code(program, symbol, plain, &plain->symbols.at[other]))
            continue;
        add_hazard(hazards, (SectionOffset){symbol->section, symbol->offset}, differs);
        unexplained[symbol->section] = NO_INDEX;
    }
    names_free(&theirs);
}

bool find_differences(const Program *program, Hazards *hazards, const Program *plain)
{
    uint32_t *offsets = NEW(uint32_t, plain->sections.count);
    bool found = false;
    for (uint32_t i = 0; i < plain->sections.count; i++) {
        offsets[i] = first_difference(program, plain, i);
        found |= offsets[i] != NO_INDEX;
    }
    if (found)
        blame_functions(program, hazards, plain, offsets);
    for (uint32_t i = 0; i < plain->sections.count; i++)
        if (offsets[i] != NO_INDEX)
            add_hazard(hazards, (SectionOffset){i, offsets[i]}, differs);
    free(offsets);
    return found;
}
