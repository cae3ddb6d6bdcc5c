#include "report/cpu/aarch64/classify.h"

#include "report/cpu/aarch64/classes.h"
#include "report/cpu/aarch64/decode.h"

static bool uses(const Decoded *decoded, Bank bank)
{
    for (uint32_t i = 0; i < decoded->register_count; i++)
        if (decoded->registers[i].bank == bank)
            return true;
    return false;
}

static bool is_scalable(const Decoded *decoded)
{
    return uses(decoded, BANK_SCALABLE) || uses(decoded, BANK_PREDICATE);
}

static const char *extension_of(const Decoded *decoded, const Class *class)
{
    return is_scalable(decoded)         ? "SVE"
           : class->extension           ? class->extension
           : uses(decoded, BANK_VECTOR) ? "NEON"
           : uses(decoded, BANK_SCALAR) ? "FP"
                                        : "BASE";
}

static Register last_register(const Decoded *decoded)
{
    return decoded->registers[decoded->register_count ? decoded->register_count - 1 : 0];
}

/* Memory may hold narrower elements than the register does: ldrb, ldrsw, ld1h. */
static uint32_t element_in_memory(const Decoded *decoded, Register data)
{
    switch (decoded->mnemonic[strlen(decoded->mnemonic) - 1]) {
    case 'b':
        return 1;
    case 'h':
        return 2;
    case 'w':
        return 4;
    default:
        return data.element_size;
    }
}

static uint32_t bytes_moved(const Decoded *decoded, const Class *class)
{
    if (class->size)
        return class->size;
    /* An exclusive store names its status first, and a list is followed by its predicate. */
    const Register data = decoded->list_length ? decoded->registers[0] : last_register(decoded);
    const bool replicates = decoded->list_length && decoded->mnemonic[strlen("ld1")] == 'r';
    const uint32_t registers = decoded->list_length         ? decoded->list_length
                               : class->traits & TRAIT_PAIR ? 2
                                                            : 1;
    return registers * (replicates ? 1 : data.lanes) * element_in_memory(decoded, data);
}

static void add_flops(Facts *facts, const Decoded *decoded, const Class *class)
{
    /* An SVE sum in order, fadda, leaves a scalar too, but adds every lane to it. */
    const bool reads_lanes = class->traits & TRAIT_REDUCES ||
                             (is_scalable(decoded) && decoded->registers[0].bank == BANK_SCALAR);
    const Register data = reads_lanes ? last_register(decoded) : decoded->registers[0];
    facts->precision = data.element_size == 2   ? "half"
                       : data.element_size == 4 ? "single"
                                                : "double";
    facts->lanes = data.lanes;
    facts->flops = (data.lanes - (class->traits & TRAIT_REDUCES ? 1 : 0)) * class->flops_per_lane;
}

Facts aarch64_classify(Text bytes)
{
    Decoded decoded;
    if (bytes.length != AARCH64_INSTRUCTION_SIZE || !aarch64_decode(&decoded, bytes))
        return UNDECODED_FACTS;
    /* Only its operation tells a `dc` that stores from one that does not. */
    char spelling[sizeof decoded.mnemonic + sizeof decoded.first_word];
    snprintf(spelling, sizeof spelling, strcmp(decoded.mnemonic, "dc") ? "%s" : "%s %s",
             decoded.mnemonic, decoded.first_word);
    const Mnemonic mnemonic = aarch64_look_up(spelling);
    const Class *class = mnemonic.class;
    if (uses(&decoded, BANK_MATRIX))
        return (Facts){mnemonic.name, "SME", UNDECODED, .certainty = AMOUNT_UNKNOWN};
    Facts facts = {mnemonic.name, extension_of(&decoded, class), class->name,
                   .certainty = class->traits & TRAIT_OPEN ? AMOUNT_OPEN
                                : is_scalable(&decoded)    ? AMOUNT_SCALABLE
                                                           : AMOUNT_EXACT};
    facts.bytes_read = class->traits & TRAIT_READS ? bytes_moved(&decoded, class) : 0;
    facts.bytes_written = class->traits & TRAIT_WRITES ? bytes_moved(&decoded, class) : 0;
    if (class->flops_per_lane)
        add_flops(&facts, &decoded, class);
    return facts;
}
