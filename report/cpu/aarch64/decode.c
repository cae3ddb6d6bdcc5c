#include "report/cpu/aarch64/decode.h"

#include "support/libopcodes.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    LONGEST_VECTOR = 256, /* in bytes: the architecture's limit for SVE */
    VECTOR_REGISTERS = 32,
};

const Architecture aarch64_architecture = {"AArch64", bfd_arch_aarch64, bfd_mach_aarch64};

/* 0 for a letter that names no size. */
static uint32_t size_named(char letter)
{
    static const char letters[] = "bhsdq";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? 1U << (found - letters) : 0;
}

static bool parse_register(const char *word, Register *result)
{
    if (!strncmp(word, "za", 2)) {
        *result = (Register){BANK_MATRIX, 1, 1};
        return true;
    }
    if (!isdigit((unsigned char)word[1]) && strncmp(word + 1, "zr", 2) != 0)
        return false;
    const char *dot = word + 1 + strspn(word + 1, "0123456789");
    char *letter = NULL;
    const uint32_t lanes = *dot == '.' ? (uint32_t)strtoul(dot + 1, &letter, 10) : 0;
    const uint32_t named = letter ? size_named(*letter) : 0, element = named ? named : 1;
    switch (*word) {
    case 'w':
    case 'x':
        *result = (Register){BANK_GENERAL, *word == 'w' ? 4 : 8, 1};
        return true;
    case 'v':
        *result = (Register){BANK_VECTOR, element, lanes ? lanes : 1};
        return true;
    case 'z':
        *result = (Register){BANK_SCALABLE, element, LONGEST_VECTOR / element};
        return true;
    case 'p': /* a bit for each byte of a vector */
        *result = (Register){BANK_PREDICATE, 1, LONGEST_VECTOR / 8};
        return true;
    default:
        *result = (Register){BANK_SCALAR, size_named(*word), 1};
        return result->element_size;
    }
}

/* {v0.4s, v1.4s}, or a range such as {v30.4s-v1.4s}. */
static uint32_t list_length(const char *list)
{
    const char *end = list + strcspn(list, "-}");
    if (*end == '-')
        return (uint32_t)(strtoul(end + 2, NULL, 10) - strtoul(list + 2, NULL, 10)) %
                   VECTOR_REGISTERS +
               1;
    uint32_t length = 1;
    for (const char *at = list; at < end; at++)
        length += *at == ',';
    return length;
}

static void parse_operands(Decoded *decoded, const char *operands)
{
    snprintf(decoded->first_word, sizeof decoded->first_word, "%.*s", (int)strcspn(operands, ", "),
             operands);
    const char *list = strchr(operands, '{');
    decoded->list_length = list ? list_length(list) : 0;
    /* A lane's bracket follows its register at once, and an address's follows a space. */
    for (const char *at = operands + (list == operands); *at && *at != '[';
         at += strspn(at, " ,{-")) {
        if (decoded->register_count < AARCH64_MOST_REGISTERS &&
            parse_register(at, &decoded->registers[decoded->register_count]))
            decoded->register_count++;
        at += strcspn(at, " ,-");
    }
}

static void omit_address(Printer *printer, uint64_t address)
{
    (void)printer;
    (void)address;
}

bool aarch64_decode(Decoded *decoded, Text code)
{
    *decoded = (Decoded){0};
    if (code.length < AARCH64_INSTRUCTION_SIZE)
        return false;
    Printer printer = {&aarch64_architecture, .print_address = omit_address};
    print_instruction(&printer, code, 0);
    buffer_add(&printer.text, "", 1);
    const char *text = printer.text.at;
    const size_t length = strcspn(text, " ");
    snprintf(decoded->mnemonic, sizeof decoded->mnemonic, "%.*s", (int)length, text);
    parse_operands(decoded, text + length + strspn(text + length, " "));
    free(printer.text.at);
    return isalpha((unsigned char)*decoded->mnemonic); /* and not .inst */
}
