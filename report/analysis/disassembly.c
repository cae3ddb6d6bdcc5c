#include "report/analysis/disassembly.h"

#include <dis-asm.h>
#include <elf.h>
#include <libiberty/demangle.h>
#include <stdarg.h>
#include <stdlib.h>

/* A field that the linker fills in is disassembled with a mark in it: this number plus its place
 * in the instruction. The mark is then replaced in the text. */
#define MARK 0x7a5b3c00U

typedef struct {
    const Site *site;
    Buffer text;
    bool in_comment;
} Printer;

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

/* Puts `name` in place of the number before (%rip). */
static void name_displacement(Buffer *text, const char *name)
{
    char *old = text_to_string(buffer_text(text));
    const char *rest = strstr(old, "(%rip)");
    if (rest) {
        text->length = (size_t)(rest - old);
        while (text->length && !strchr(" ,*:", old[text->length - 1]))
            text->length--;
        buffer_format(text, "%s%s", name, rest);
    }
    free(old);
}

/* For the target of a branch, and in a comment for an operand that is relative to %rip. */
static void print_address(bfd_vma address, disassemble_info *info)
{
    Printer *printer = info->stream;
    const uint64_t distance = address - info->buffer_vma - info->buffer_length;
    if (distance - MARK <= UINT8_MAX) {
        if (!printer->in_comment)
            buffer_format(&printer->text, "%#jx", (uintmax_t)distance);
        return;
    }
    const IccUnit *code = printer->site->unit->code;
    const IccFunction *function = function_at(code, (int64_t)address);
    char *name = name_with_offset(icc_string(code, function->label),
                                  (int64_t)address - function->code_offset);
    if (!printer->in_comment)
        buffer_add_string(&printer->text, name);
    else if (distance) /* 0 may be a field for the linker that holds no mark */
        name_displacement(&printer->text, name);
    free(name);
}

__attribute__((format(printf, 2, 0))) static int print_part(Printer *printer, const char *format,
                                                            va_list arguments)
{
    char part[256];
    const int length = vsnprintf(part, sizeof part, format, arguments);
    if (!printer->in_comment)
        buffer_add_string(&printer->text, part);
    return length;
}

__attribute__((format(printf, 2, 3))) static int print_plain(void *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print_part(printer, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 3, 4))) static int
print_in_style(void *stream, enum disassembler_style style, const char *format, ...)
{
    Printer *printer = stream;
    printer->in_comment |= style == dis_style_comment_start;
    va_list arguments;
    va_start(arguments, format);
    const int length = print_part(printer, format, arguments);
    va_end(arguments);
    return length;
}

static char *print_bytes(const Site *site, uint8_t *bytes, size_t length)
{
    Printer printer = {.site = site};
    disassemble_info info;
    init_disassemble_info(&info, &printer, print_plain, print_in_style);
    info.arch = bfd_arch_i386;
    info.mach = bfd_mach_x86_64;
    info.print_address_func = print_address;
    info.buffer = bytes;
    info.buffer_length = length;
    info.buffer_vma = site->code_offset;
    disassembler(info.arch, false, info.mach, NULL)(info.buffer_vma, &info);
    while (printer.text.length && printer.text.at[printer.text.length - 1] == ' ')
        printer.text.length--;
    buffer_add(&printer.text, "", 1);
    return printer.text.at;
}

/* What follows the name in assembly, or null for a field that is too small for a mark. */
static const char *suffix_of(uint32_t type)
{
    static const char *const suffixes[] = {
        [R_X86_64_64] = "",
        [R_X86_64_32] = "",
        [R_X86_64_32S] = "",
        [R_X86_64_PC32] = "",
        [R_X86_64_PLT32] = "",
        [R_X86_64_GOTPCREL] = "@GOTPCREL",
        [R_X86_64_GOTPCRELX] = "@GOTPCREL",
        [R_X86_64_REX_GOTPCRELX] = "@GOTPCREL",
        [R_X86_64_TLSGD] = "@tlsgd",
        [R_X86_64_TLSLD] = "@tlsld",
        [R_X86_64_DTPOFF32] = "@dtpoff",
        [R_X86_64_TPOFF32] = "@tpoff",
        [R_X86_64_GOTTPOFF] = "@gottpoff",
        [R_X86_64_GOTPC32_TLSDESC] = "@tlsdesc",
        [R_X86_64_GOT64] = "@GOT",
        [R_X86_64_GOTOFF64] = "@GOTOFF",
        [R_X86_64_PLTOFF64] = "@PLTOFF",
    };
    return type < COUNT_OF(suffixes) ? suffixes[type] : NULL;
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
    /* The offset of these two is only the distance to the end of the instruction. */
    const bool is_bare =
        field->type == R_X86_64_GOTTPOFF || field->type == R_X86_64_GOTPC32_TLSDESC;
    char *demangled = cplus_demangle_v3(symbol, DMGL_ANSI);
    char *name = name_with_offset(demangled ? demangled : symbol, is_bare ? 0 : field->offset);
    char *result = format_string("%.*s%s%s%s", (int)(at - text), text, name, suffix_of(field->type),
                                 at + strlen(number));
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
    uint8_t bytes[UINT8_MAX];
    memcpy(bytes, plain.at, plain.length);

    const IccRelocation *relocations = icc_table(code, ICC_RELOCATIONS);
    const uint32_t start = site->code_offset;
    const uint32_t first = first_relocation_after(code, start);
    uint32_t end = first;
    for (; end < icc_table_size(code, ICC_RELOCATIONS); end++) {
        const uint32_t place = relocations[end].code_offset - start, mark = MARK + place;
        if (place + sizeof mark > plain.length || !suffix_of(relocations[end].type))
            break;
        memcpy(bytes + place, &mark, sizeof mark);
    }
    char *text = print_bytes(site, bytes, plain.length);
    for (uint32_t i = first; i < end; i++)
        text = replace_mark(text, MARK + relocations[i].code_offset - start, code, &relocations[i]);
    return text;
}

static const IccBlock *block_of(const Site *site)
{
    const IccBlock *blocks = icc_table(site->unit->code, ICC_BLOCKS);
    return &blocks[site->block];
}

bool starts_its_block(const Site *site)
{
    return site->instruction == block_of(site)->first_instruction;
}

bool ends_its_block(const Site *site)
{
    const IccBlock *block = block_of(site);
    return site->instruction + 1 == block->first_instruction + block->instruction_count;
}

Branch *branches_of(const Unit *unit)
{
    const uint32_t block_count = icc_table_size(unit->code, ICC_BLOCKS);
    Branch *branches = NEW(Branch, block_count);
    for (uint32_t arc = block_count; arc < icc_arc_count(unit->code); arc++) {
        const IccEdge edge = icc_arc(unit->code, arc);
        if (edge.from == ICC_OUTSIDE || edge.from > 2 * block_count)
            continue;
        Branch *branch = &branches[(edge.from - 1) / 2];
        if (edge.kind == ICC_EDGE_JUMP) {
            branch->can_jump = true;
            branch->taken += unit->flows[arc];
        } else if (edge.kind == ICC_EDGE_FALL || edge.kind == ICC_EDGE_LEAVE) {
            branch->can_fall = true;
            branch->not_taken += unit->flows[arc];
        }
    }
    return branches;
}

const Branch *branch_at(const Branch *branches, const Site *site)
{
    const Branch *branch = &branches[site->block];
    return branch->can_jump && branch->can_fall && ends_its_block(site) ? branch : NULL;
}
