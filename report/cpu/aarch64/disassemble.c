#include "report/cpu/aarch64/disassemble.h"

#include "report/base/display.h"
#include "report/cpu/aarch64/decode.h"

#include <elf.h>
#include <stdlib.h>

/* What assembly writes before the symbol. Branches, adr and adrp need nothing. */
static const struct {
    uint32_t type;
    const char *modifier;
} modifiers[] = {
    {R_AARCH64_ADR_PREL_PG_HI21_NC, ":pg_hi21_nc:"},
    {R_AARCH64_ADD_ABS_LO12_NC, ":lo12:"},
    {R_AARCH64_LDST8_ABS_LO12_NC, ":lo12:"},
    {R_AARCH64_LDST16_ABS_LO12_NC, ":lo12:"},
    {R_AARCH64_LDST32_ABS_LO12_NC, ":lo12:"},
    {R_AARCH64_LDST64_ABS_LO12_NC, ":lo12:"},
    {R_AARCH64_LDST128_ABS_LO12_NC, ":lo12:"},
    {R_AARCH64_MOVW_UABS_G0, ":abs_g0:"},
    {R_AARCH64_MOVW_UABS_G0_NC, ":abs_g0_nc:"},
    {R_AARCH64_MOVW_UABS_G1, ":abs_g1:"},
    {R_AARCH64_MOVW_UABS_G1_NC, ":abs_g1_nc:"},
    {R_AARCH64_MOVW_UABS_G2, ":abs_g2:"},
    {R_AARCH64_MOVW_UABS_G2_NC, ":abs_g2_nc:"},
    {R_AARCH64_MOVW_UABS_G3, ":abs_g3:"},
    {R_AARCH64_ADR_GOT_PAGE, ":got:"},
    {R_AARCH64_GOT_LD_PREL19, ":got:"},
    {R_AARCH64_LD64_GOT_LO12_NC, ":got_lo12:"},
    {R_AARCH64_LD64_GOTPAGE_LO15, ":gotpage_lo15:"},
    {R_AARCH64_TLSGD_ADR_PREL21, ":tlsgd:"},
    {R_AARCH64_TLSGD_ADR_PAGE21, ":tlsgd:"},
    {R_AARCH64_TLSGD_ADD_LO12_NC, ":tlsgd_lo12:"},
    {R_AARCH64_TLSLD_ADR_PREL21, ":tlsldm:"},
    {R_AARCH64_TLSLD_ADR_PAGE21, ":tlsldm:"},
    {R_AARCH64_TLSLD_ADD_LO12_NC, ":tlsldm_lo12_nc:"},
    {R_AARCH64_TLSLD_ADD_DTPREL_HI12, ":dtprel_hi12:"},
    {R_AARCH64_TLSLD_ADD_DTPREL_LO12, ":dtprel_lo12:"},
    {R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC, ":dtprel_lo12_nc:"},
    {R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, ":gottprel:"},
    {R_AARCH64_TLSIE_LD_GOTTPREL_PREL19, ":gottprel:"},
    {R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC, ":gottprel_lo12:"},
    {R_AARCH64_TLSLE_MOVW_TPREL_G0, ":tprel_g0:"},
    {R_AARCH64_TLSLE_MOVW_TPREL_G0_NC, ":tprel_g0_nc:"},
    {R_AARCH64_TLSLE_MOVW_TPREL_G1, ":tprel_g1:"},
    {R_AARCH64_TLSLE_MOVW_TPREL_G1_NC, ":tprel_g1_nc:"},
    {R_AARCH64_TLSLE_MOVW_TPREL_G2, ":tprel_g2:"},
    {R_AARCH64_TLSLE_ADD_TPREL_HI12, ":tprel_hi12:"},
    {R_AARCH64_TLSLE_ADD_TPREL_LO12, ":tprel_lo12:"},
    {R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, ":tprel_lo12_nc:"},
    {R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC, ":tprel_lo12_nc:"},
    {R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC, ":tprel_lo12_nc:"},
    {R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC, ":tprel_lo12_nc:"},
    {R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC, ":tprel_lo12_nc:"},
    {R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC, ":tprel_lo12_nc:"},
    {R_AARCH64_TLSDESC_LD_PREL19, ":tlsdesc:"},
    {R_AARCH64_TLSDESC_ADR_PREL21, ":tlsdesc:"},
    {R_AARCH64_TLSDESC_ADR_PAGE21, ":tlsdesc:"},
    {R_AARCH64_TLSDESC_LD64_LO12, ":tlsdesc_lo12:"},
    {R_AARCH64_TLSDESC_ADD_LO12, ":tlsdesc_lo12:"},
};

static const char *modifier_of(uint32_t type)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (modifiers[i].type == type)
            return modifiers[i].modifier;
    return "";
}

typedef struct {
    const ObjectInstruction *instruction;
    char *operand; /* what the linker fills in, or null */
} Operands;

static void print_address(Printer *printer, uint64_t address)
{
    const Operands *operands = printer->context;
    const ObjectInstruction *instruction = operands->instruction;
    char *name = instruction->name_address(instruction->context, address);
    buffer_add_string(&printer->text, operands->operand ? operands->operand : name);
    free(name);
}

/* An immediate that awaits the linker is 0, and in an address libopcodes leaves that out. */
static char *with_immediate(const char *text, const char *operand)
{
    static const char zero[] = "#0x0";
    const char *at = strstr(text, zero), *bracket = strchr(text, ']');
    if (at)
        return format_string("%.*s%s%s", (int)(at - text), text, operand, at + strlen(zero));
    if (bracket)
        return format_string("%.*s, %s%s", (int)(bracket - text), text, operand, bracket);
    return format_string("%s", text);
}

char *aarch64_disassemble(const ObjectInstruction *instruction)
{
    Operands operands = {instruction, NULL};
    if (instruction->relocations.count) {
        const Relocation *field = &VEC_LAST(instruction->relocations);
        char *name = name_with_offset(field->symbol, field->offset);
        operands.operand = format_string("%s%s", modifier_of(field->type), name);
        free(name);
    }
    Printer printer = {&aarch64_architecture, .print_address = print_address, .context = &operands};
    print_instruction(&printer, instruction->bytes, instruction->address);
    buffer_add(&printer.text, "", 1);
    char *text = printer.text.at;
    if (operands.operand && !printer.has_address) {
        text = with_immediate(text, operands.operand);
        free(printer.text.at);
    }
    free(operands.operand);
    return text;
}
