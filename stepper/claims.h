/* What a profile says of each instruction, in terms that need none of icc-report's types. */
#ifndef ICC_STEPPER_CLAIMS_H
#define ICC_STEPPER_CLAIMS_H

#include "report/cpu/cpu.h"
#include "support/memory.h"

#include <stdbool.h>

typedef struct {
    const char *module; /* one pointer for each of the profile's modules */
    const char *symbol; /* or "(.section)" for code that has none */
    uint32_t offset;
    int64_t count;
} Claim;

typedef struct {
    VEC(Claim) all; /* in the order of the code, with the instructions that never ran */
    bool is_exact;
    struct ClaimSource *source;
} Claims;

/* `path` is a profile or a folder of them, for `program` and its CPU. Any fault ends the program
 * with one line. */
Claims claims_load(const char *path, const char *program, const Cpu *cpu);

/* Its disassembly, and its line if that is known, as a new string that is not escaped. */
char *claim_describe(const Claims *claims, const Claim *claim);

#endif
