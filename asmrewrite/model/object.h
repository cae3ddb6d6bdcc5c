/* What the twin's object file holds: its code sections, symbols and relocations. */
#ifndef ICC_ASMREWRITE_MODEL_OBJECT_H
#define ICC_ASMREWRITE_MODEL_OBJECT_H

#include "asmrewrite/graph/graph.h"
#include "asmrewrite/target/facts.h"
#include "support/text.h"

#include <elf.h>

typedef struct {
    uint32_t section, offset;
} SectionOffset;

typedef struct {
    const char *name;
    uint32_t section; /* NO_INDEX unless it is defined in code */
    uint32_t offset, size;
    uint32_t elf_section;     /* code or not */
    const char *section_name; /* of an STT_SECTION, which has no name of its own */
    uint8_t type;             /* STT_ */
    bool is_global, is_defined;
} Symbol;

typedef struct {
    uint32_t offset, symbol;
    int64_t addend;
    RelocationKind kind;
    uint32_t type; /* as in ELF */
} Relocation;

/* Bytes of code for each entry of a section's indexes. */
enum {
    STRETCH = 16
};

typedef struct {
    const char *name;
    const char *group; /* its signature, or null */
    bool is_comdat;
    uint32_t elf_index; /* in the twin */
    Text code;
    Indexes pieces; /* in address order */
    VEC(Relocation) relocations;
    /* For each stretch, the first relocation and instruction that end after its start. */
    uint32_t *relocation_index, *instruction_index;
    uint32_t first_instruction, instruction_end; /* decode() */
    uint32_t first_function, function_end;       /* find_functions() */
    uint32_t unit;                               /* build_flow() */
} Section;

static inline bool is_function_symbol(const Symbol *symbol)
{
    return symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
}

#endif
