#include "report/analysis/disassembly.h"

#include "report/cpu/cpu.h"
#include "report/cpu/opcodes.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

/* A field that the linker fills in is disassembled with a mark in it: this number plus its place
 * in the instruction. The mark is then replaced in the text. */
#define MARK 0x7a5b3c00U

static char *name_with_offset(const char *name, int64_t offset)
{
    return offset ? format_string("%s%c%#jx", name, offset < 0 ? '-' : '+',
                                  (uintmax_t)(offset < 0 ? -offset : offset))
                  : format_string("%s", name);
}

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

/* For the target of a branch, and in a comment for a PC-relative operand. */
static void print_address(Printer *printer, uint64_t address)
{
    const Site *site = printer->context;
    const uint64_t distance = address - site->code_offset - bytes_of(site).length;
    if (distance - MARK <= UINT8_MAX) {
        if (!printer->in_comment)
            buffer_format(&printer->text, "%#jx", (uintmax_t)distance);
        return;
    }
    const IccUnit *code = site->unit->code;
    const IccFunction *function = function_at(code, (int64_t)address);
    char *name = name_with_offset(icc_string(code, function->label),
                                  (int64_t)address - function->code_offset);
    if (!printer->in_comment)
        buffer_add_string(&printer->text, name);
    else if (distance) /* 0 may be a field for the linker that holds no mark */
        cpu_name_displacement(&printer->text, name);
    free(name);
}

static char *print_bytes(const Site *site, Text bytes)
{
    Printer printer = {.print_address = print_address, .context = site};
    print_instruction(&printer, bytes, site->code_offset);
    buffer_add(&printer.text, "", 1);
    return printer.text.at;
}

/* Frees `text`. */
static char *replace_mark(char *text, uint32_t mark, const IccUnit *code,
                          const IccRelocation *field)
{
    char number[sizeof "0x12345678"];
    snprintf(number, sizeof number, "%#x", mark);
    const char *at = strstr(text, number), *symbol = icc_string(code, field->name);
    if (!at)
        return text;
    char *demangled = cplus_demangle_v3(symbol, DMGL_ANSI);
    char *name = name_with_offset(demangled ? demangled : symbol,
                                  cpu_shows_relocation_offset(field->type) ? field->offset : 0);
    char *result = format_string("%.*s%s%s%s", (int)(at - text), text, name,
                                 cpu_relocation_suffix(field->type), at + strlen(number));
    free(name);
    free(demangled);
    free(text);
    return result;
}

static uint32_t first_relocation_after(const IccUnit *code, uint32_t address)
{
    const IccRelocation *relocations = icc_table(code, ICC_RELOCATIONS);
    uint32_t low = 0;
    for (uint32_t high = icc_table_size(code, ICC_RELOCATIONS); low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (relocations[middle].code_offset <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

char *disassemble(const Site *site)
{
    const IccUnit *code = site->unit->code;
    const Text plain = bytes_of(site);
    char bytes[UINT8_MAX];
    memcpy(bytes, plain.at, plain.length);

    const IccRelocation *relocations = icc_table(code, ICC_RELOCATIONS);
    const uint32_t start = site->code_offset;
    const uint32_t first = first_relocation_after(code, start);
    uint32_t end = first;
    for (; end < icc_table_size(code, ICC_RELOCATIONS); end++) {
        const uint32_t place = relocations[end].code_offset - start, mark = MARK + place;
        if (place + sizeof mark > plain.length || !cpu_relocation_suffix(relocations[end].type))
            break;
        memcpy(bytes + place, &mark, sizeof mark);
    }
    char *text = print_bytes(site, (Text){bytes, plain.length});
    for (uint32_t i = first; i < end; i++)
        text = replace_mark(text, MARK + relocations[i].code_offset - start, code, &relocations[i]);
    return text;
}
