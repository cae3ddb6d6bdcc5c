/* All that icc-report knows of a CPU. A folder named after each defines one, and cpus.c lists them.
 */
#ifndef ICC_REPORT_CPU_CPU_H
#define ICC_REPORT_CPU_CPU_H

#include "report/cpu/facts.h"
#include "report/cpu/opcodes.h"
#include "support/memory.h"

/* A field that the linker fills in with `symbol` + `offset`. */
typedef struct {
    uint32_t place; /* in bytes from the start of the instruction */
    uint32_t type;  /* as in ELF */
    char *symbol;
    int32_t offset;
} Relocation;

/* An instruction of an object file, before relocation. */
typedef struct {
    Text bytes;
    uint64_t address;
    VEC(Relocation) relocations;
    /* What to call another address of the same code, as a new string. */
    char *(*name_address)(const void *context, uint64_t address);
    const void *context;
} ObjectInstruction;

typedef struct {
    uint32_t machine; /* its ELF EM_ number */
    const char *name;
    const Architecture *architecture;
    const char *open_ended; /* names its instructions of AMOUNT_OPEN */
    uint32_t alignment;     /* of instructions */

    /* Of the instruction that starts `code`, or 0 if the decoder does not know it. */
    size_t (*instruction_length)(Text code);
    Facts (*classify)(Text bytes);
    /* With names for addresses, as a new string. */
    char *(*disassemble)(const ObjectInstruction *instruction);
} Cpu;

#endif
