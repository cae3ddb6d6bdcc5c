/* An instruction's mnemonic and registers. libopcodes installs no header for its AArch64 decoder,
 * so they are read from the text that it prints. */
#ifndef ICC_REPORT_CPU_AARCH64_DECODE_H
#define ICC_REPORT_CPU_AARCH64_DECODE_H

#include "report/cpu/opcodes.h"

enum {
    AARCH64_INSTRUCTION_SIZE = 4,
    AARCH64_MOST_REGISTERS = 8,
};

typedef enum {
    BANK_GENERAL,   /* w0, x0 */
    BANK_SCALAR,    /* b0, h0, s0, d0, q0 */
    BANK_VECTOR,    /* v0.4s, v0.s[1] */
    BANK_SCALABLE,  /* z0.s */
    BANK_PREDICATE, /* p0 */
    BANK_MATRIX,    /* za0.s */
} Bank;

typedef struct {
    Bank bank;
    uint32_t element_size; /* in bytes */
    uint32_t lanes;        /* if that depends on the CPU, as many as the longest vector has */
} Register;

typedef struct {
    char mnemonic[24];
    char first_word[16];                        /* of the operands, such as the zva of `dc zva` */
    Register registers[AARCH64_MOST_REGISTERS]; /* in order, without those of an address */
    uint32_t register_count;
    uint32_t list_length; /* how many lie in braces */
} Decoded;

extern const Architecture aarch64_architecture;

/* False if `code` does not start with a known instruction. */
bool aarch64_decode(Decoded *decoded, Text code);

#endif
