#include "report/analysis/disassembly.h"

#include "report/base/display.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

char *address_of(const Site *site)
{
    return name_with_offset(icc_string(site->unit->code, site->function->label), site->offset);
}

/* The last function that starts at or before `address` in ICC_CODE, or else the first. */
static const IccFunction *function_at(const IccUnit *code, int64_t address)
{
    const IccFunction *first = icc_table(code, ICC_FUNCTIONS);
    for (uint32_t count = icc_table_size(code, ICC_FUNCTIONS); count > 1; count -= count / 2)
        if (first[count / 2].code_offset <= address)
            first += count / 2;
    return first;
}

static char *name_address(const void *code, uint64_t address)
{
    const IccFunction *function = function_at(code, (int64_t)address);
    return name_with_offset(icc_string(code, function->label),
                            (int64_t)address - function->code_offset);
}

static uint32_t first_relocation_from(const IccUnit *code, uint32_t address)
{
    const IccRelocation *relocations = icc_table(code, ICC_RELOCATIONS);
    uint32_t low = 0;
    for (uint32_t high = icc_table_size(code, ICC_RELOCATIONS); low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (relocations[middle].code_offset < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* As a new string. */
static char *label_of(const char *symbol)
{
    char *demangled = cplus_demangle_v3(symbol, DMGL_ANSI);
    return demangled ? demangled : format_string("%s", symbol);
}

char *disassemble(const Site *site)
{
    const IccUnit *code = site->unit->code;
    ObjectInstruction instruction = {bytes_of(site), site->code_offset,
                                     .name_address = name_address, .context = code};
    const IccRelocation *relocations = icc_table(code, ICC_RELOCATIONS);
    for (uint32_t i = first_relocation_from(code, site->code_offset);
         i < icc_table_size(code, ICC_RELOCATIONS); i++) {
        const IccRelocation *field = &relocations[i];
        const uint32_t place = field->code_offset - site->code_offset;
        if (place >= instruction.bytes.length)
            break;
        VEC_PUSH(instruction.relocations,
                 (Relocation){place, field->type, label_of(icc_string(code, field->name)),
                              field->offset});
    }
    char *text = site->unit->cpu->disassemble(&instruction);
    VEC_EACH(field, instruction.relocations)
        free(field->symbol);
    free(instruction.relocations.at);
    return text;
}
