/* An instruction as libopcodes writes it. No lighter library knows today's extensions. */
#ifndef ICC_ASMREWRITE_AARCH64_READING_H
#define ICC_ASMREWRITE_AARCH64_READING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char mnemonic[32];
    char operands[160]; /* without the address, and the comment */
    bool has_address;
    int64_t address; /* from the instruction's own */
} Reading;

/* False if it is no known instruction. */
bool read_instruction(uint32_t word, Reading *reading);

#endif
