/* One assembly file's plain code. read/, decode/ and build_flow() fill it; every later pass takes
 * it as const, and returns what it finds. Things refer to each other by index, or NO_INDEX. */
#ifndef ICC_ASMREWRITE_MODEL_PROGRAM_H
#define ICC_ASMREWRITE_MODEL_PROGRAM_H

#include "asmrewrite/job.h"
#include "asmrewrite/model/code.h"
#include "asmrewrite/model/flow_graph.h"
#include "asmrewrite/model/pieces.h"
#include "asmrewrite/target/frame.h"
#include "asmrewrite/text/statements.h"
#include "support/names.h"

/* The room that added code needs, beyond that for counters. */
typedef struct {
    bool at_function_starts; /* for code that runs once a call, with the caller's stack pointer */
    bool beside_steps;       /* for code in a loop that an induction variable counts */
} Room;

typedef struct Program {
    const RewriteJob *job;
    const Target *target;
    Room room;
    const char *failure; /* why the file cannot be rewritten */
    bool assembler_warned;

    /* The text: read/ */
    FileNames files;
    Statements statements;
    bool is_instrumented; /* already */
    const char *source_name, *source_directory;
    FileNames source_files; /* by their number in .file */
    bool may_have_inlines;
    VEC(Text) views; /* symbols of gcc's debugging information that a .loc defines */
    Frames frames;
    VEC(Piece) pieces;
    VEC(Reference) references;

    /* The twin: read/ */
    Buffer twin;
    VEC(Section) sections;
    VEC(Symbol) symbols;
    Indexes local_symbols;            /* those with names, by section and offset */
    VEC(Relocation) data_relocations; /* those of the program's data that name code */

    /* decode/ */
    VEC(Instruction) instructions;
    VEC(Function) functions;

    /* build_flow() */
    VEC(Block) blocks;
    Neighbours predecessors; /* of each block, by its `next` or `taken` */
    VEC(Unit) units;
} Program;

/* The instruction that starts at `place`, and the one that holds it; or NO_INDEX. */
uint32_t instruction_at(const Program *program, SectionOffset place);
uint32_t instruction_over(const Program *program, SectionOffset place);

/* What an instruction names by its distance. `symbol` is set if the linker has the last word;
 * `place` is then where this file defines it. A place that is not in code has no section. */
typedef struct {
    SectionOffset place;
    uint32_t symbol;
} Destination;

Destination destination_of(const Program *program, const Instruction *instruction);

/* What to add to the addend of a relative relocation in the instruction, for the place it names. */
static inline uint32_t bias_of(const Program *program, const Instruction *instruction,
                               const Relocation *relocation)
{
    return program->target->instruction_size
               ? 0
               : instruction->offset + instruction->facts.length - relocation->offset;
}

/* The label that a direct branch plainly names, or null. */
const Piece *label_named_by(const Program *program, const Instruction *branch);

/* The local symbol that holds `offset` in the section that `section` stands for, or null. */
const Symbol *local_symbol_over(const Program *program, const Symbol *section, int64_t offset);

/* The first relocation in the `size` bytes at `place`, or null. */
const Relocation *relocation_in(const Program *program, SectionOffset place, uint32_t size);

static inline bool fail(Program *program, const char *why)
{
    program->failure = why;
    return false;
}

static inline SectionOffset place_of(const Program *program, const Instruction *instruction)
{
    return (SectionOffset){program->pieces.at[instruction->piece].section, instruction->offset};
}

static inline const Instruction *first_of(const Program *program, const Block *block)
{
    return &program->instructions.at[block->first_instruction];
}

static inline const Instruction *last_of(const Program *program, const Block *block)
{
    return &program->instructions.at[block->instruction_end - 1];
}

static inline bool starts_function(const Program *program, const Block *block)
{
    const Function *function = &program->functions.at[block->function];
    return function->has_symbol && !function->is_cold_part &&
           block->first_instruction == function->first_instruction;
}

static inline const Unit *unit_of(const Program *program, const Block *block)
{
    const uint32_t section = program->functions.at[block->function].section;
    return &program->units.at[program->sections.at[section].unit];
}

static inline uint32_t index_of_block(const Program *program, const Block *block)
{
    return (uint32_t)(block - program->blocks.at);
}

static inline uint32_t index_of_unit(const Program *program, const Unit *unit)
{
    return (uint32_t)(unit - program->units.at);
}

#endif
