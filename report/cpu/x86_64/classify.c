#include "report/cpu/x86_64/classify.h"

#include "report/cpu/x86_64/classes.h"
#include "support/x86_64_encoding.h"

typedef struct {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    const char *name;
} Decoded;

static bool decode(Decoded *decoded, Text bytes)
{
    char room[X86_64_LONGEST_INSTRUCTION];
    bytes = without_rex2(bytes, room);
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes.at, bytes.length, &decoded->instruction,
                                           decoded->operands)))
        return false;
    decoded->name = ZydisMnemonicGetString(decoded->instruction.mnemonic);
    /* Zydis reads some newer encodings as those of the Knights Corner coprocessor. */
    return decoded->instruction.length == bytes.length &&
           strncmp(ZydisISAExtGetString(decoded->instruction.meta.isa_ext), "KNC", 3) != 0;
}

static bool repeats(const ZydisDecodedInstruction *instruction)
{
    return instruction->attributes &
           (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
}

static const char *mnemonic_of(const Decoded *decoded)
{
    static char repeated[ZYDIS_MNEMONIC_MAX_VALUE + 1][16];
    if (!repeats(&decoded->instruction))
        return decoded->name;
    char *name = repeated[decoded->instruction.mnemonic];
    snprintf(name, sizeof *repeated, "rep %s", decoded->name);
    return name;
}

/* Zydis splits some extensions by their encodings. */
static const char *extension_of(ZydisISAExt extension)
{
    switch (extension) {
    case ZYDIS_ISA_EXT_LONGMODE:
        return "BASE";
    case ZYDIS_ISA_EXT_AVX2GATHER:
        return "AVX2";
    case ZYDIS_ISA_EXT_AVX512EVEX:
    case ZYDIS_ISA_EXT_AVX512VEX:
        return "AVX512";
    default:
        return ZydisISAExtGetString(extension);
    }
}

static Certainty certainty_of(const Decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    if (repeats(instruction) || !strncmp(decoded->name, "xsave", 5) ||
        !strncmp(decoded->name, "xrstor", 6))
        return AMOUNT_OPEN;
    const bool is_masked = instruction->avx.mask.mode > ZYDIS_MASK_MODE_DISABLED ||
                           instruction->meta.category == ZYDIS_CATEGORY_AVX2GATHER ||
                           strstr(decoded->name, "maskmov");
    return is_masked ? AMOUNT_MASKED : AMOUNT_EXACT;
}

static uint32_t bits_of(ZydisRegister name)
{
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name);
}

/* Zydis gives a gather or scatter the size of one element. Of indexes and elements, the wider kind
 * fills the vector, and the mnemonic names the indexes' kind. */
static uint32_t gathered_bits(const Decoded *decoded, const ZydisDecodedOperand *memory)
{
    const uint32_t index_bits = strstr(decoded->name, "erq") ? 64 : 32;
    const uint32_t by_indexes = bits_of(memory->mem.index) / index_bits * memory->size;
    const uint32_t by_elements = decoded->instruction.avx.vector_length;
    return by_indexes < by_elements ? by_indexes : by_elements;
}

/* These name an address, and move none of its data. */
static bool is_hint(const Decoded *decoded, const Facts *facts)
{
    return !strcmp(facts->class_name, "nop") || !strcmp(facts->class_name, "prefetch") ||
           !strncmp(decoded->name, "clflush", 7) ||
           decoded->instruction.meta.category == ZYDIS_CATEGORY_CLWB ||
           decoded->instruction.meta.category == ZYDIS_CATEGORY_CLDEMOTE;
}

static void add_bytes(Facts *facts, const Decoded *decoded)
{
    for (uint32_t i = 0; i < decoded->instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        const uint32_t bits = operand->mem.type == ZYDIS_MEMOP_TYPE_MEM ? operand->size
                              : operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB
                                  ? gathered_bits(decoded, operand)
                                  : 0;
        facts->bytes_read += operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? bits / 8 : 0;
        facts->bytes_written += operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? bits / 8 : 0;
    }
}

static void add_flops(Facts *facts, const Decoded *decoded, uint32_t flops_per_lane)
{
    if (*decoded->name == 'f') { /* x87 computes in its registers' precision */
        facts->precision = "extended";
        facts->lanes = 1;
    } else {
        /* Zydis gives a scalar AVX instruction the elements of its whole register. */
        const char *suffix = decoded->name + strlen(decoded->name) - 2;
        const uint32_t bits = suffix[1] == 'h' ? 16 : suffix[1] == 's' ? 32 : 64;
        const uint32_t scalar_lanes = suffix[-1] == 'c' && bits == 16 ? 2 : 1; /* complex */
        facts->precision = bits == 16 ? "half" : bits == 32 ? "single" : "double";
        facts->lanes =
            suffix[0] == 's' ? scalar_lanes : bits_of(decoded->operands[0].reg.value) / bits;
    }
    facts->flops = facts->lanes * flops_per_lane;
}

Facts x86_64_classify(Text bytes)
{
    Decoded decoded;
    if (!decode(&decoded, bytes))
        return UNDECODED_FACTS;
    const Class class = class_of(&decoded.instruction);
    Facts facts = {mnemonic_of(&decoded), extension_of(decoded.instruction.meta.isa_ext),
                   class.name ? class.name : "move", .certainty = certainty_of(&decoded)};
    if (!is_hint(&decoded, &facts))
        add_bytes(&facts, &decoded);
    if (!class.name && (facts.bytes_read || facts.bytes_written))
        facts.class_name = facts.bytes_written ? "store" : "load";
    if (class.flops_per_lane)
        add_flops(&facts, &decoded, class.flops_per_lane);
    return facts;
}
