#include "report/cpu/x86_64/disassemble.h"

#include "report/base/display.h"
#include "support/libopcodes.h"
#include "support/x86_64_encoding.h"

#include <elf.h>
#include <stdlib.h>

/* A field that the linker fills in is disassembled with a mark in it: this number plus its place
 * in the instruction. The mark is then replaced in the text. */
#define MARK 0x7a5b3c00U

const Architecture x86_64_architecture = {"x86-64", bfd_arch_i386, bfd_mach_x86_64};

/* Puts `name` in place of the number in a PC-relative operand. */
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

/* What follows the symbol in assembly, or null unless the linker fills in 32 bits or more. */
static const char *relocation_suffix(uint32_t type)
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
        [APX_CODE_4_GOTPCRELX] = "@GOTPCREL",
        [APX_CODE_5_GOTPCRELX] = "@GOTPCREL",
        [APX_CODE_6_GOTPCRELX] = "@GOTPCREL",
        [APX_CODE_4_GOTTPOFF] = "@gottpoff",
        [APX_CODE_5_GOTTPOFF] = "@gottpoff",
        [APX_CODE_6_GOTTPOFF] = "@gottpoff",
        [APX_CODE_4_GOTPC32_TLSDESC] = "@tlsdesc",
        [APX_CODE_5_GOTPC32_TLSDESC] = "@tlsdesc",
        [APX_CODE_6_GOTPC32_TLSDESC] = "@tlsdesc",
    };
    return type < COUNT_OF(suffixes) ? suffixes[type] : NULL;
}

/* The offset of these two is only the distance to the end of the instruction. */
static bool shows_relocation_offset(uint32_t type)
{
    const char *suffix = relocation_suffix(type);
    return strcmp(suffix, "@gottpoff") != 0 && strcmp(suffix, "@tlsdesc") != 0;
}

/* For the target of a branch, and in a comment for a PC-relative operand. */
static void print_address(Printer *printer, uint64_t address)
{
    const ObjectInstruction *instruction = printer->context;
    const uint64_t distance = address - instruction->address - instruction->bytes.length;
    if (distance - MARK <= UINT8_MAX) {
        if (!printer->in_comment)
            buffer_format(&printer->text, "%#jx", (uintmax_t)distance);
        return;
    }
    char *name = instruction->name_address(instruction->context, address);
    if (!printer->in_comment)
        buffer_add_string(&printer->text, name);
    else if (distance) /* 0 may be a field for the linker that holds no mark */
        name_displacement(&printer->text, name);
    free(name);
}

static bool takes_mark(const ObjectInstruction *instruction, const Relocation *field)
{
    return field->place && field->place + sizeof(uint32_t) <= instruction->bytes.length &&
           relocation_suffix(field->type);
}

/* Frees `text`. */
static char *replace_mark(char *text, const Relocation *field)
{
    char number[sizeof "0x12345678"];
    snprintf(number, sizeof number, "%#x", MARK + field->place);
    const char *at = strstr(text, number);
    if (!at)
        return text;
    char *name =
        name_with_offset(field->symbol, shows_relocation_offset(field->type) ? field->offset : 0);
    char *result = format_string("%.*s%s%s%s", (int)(at - text), text, name,
                                 relocation_suffix(field->type), at + strlen(number));
    free(name);
    free(text);
    return result;
}

char *x86_64_disassemble(const ObjectInstruction *instruction)
{
    char bytes[UINT8_MAX];
    memcpy(bytes, instruction->bytes.at, instruction->bytes.length);
    VEC_EACH(field, instruction->relocations)
        if (takes_mark(instruction, field))
            memcpy(bytes + field->place, &(uint32_t){MARK + field->place}, sizeof(uint32_t));
    Printer printer = {&x86_64_architecture, .print_address = print_address,
                       .context = instruction};
    print_instruction(&printer, (Text){bytes, instruction->bytes.length}, instruction->address);
    buffer_add(&printer.text, "", 1);
    char *text = printer.text.at;
    VEC_EACH(field, instruction->relocations)
        if (takes_mark(instruction, field))
            text = replace_mark(text, field);
    return text;
}
