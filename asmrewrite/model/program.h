/* One assembly file, as the passes come to know it. rewrite.c lists the passes in order; each
 * part below names the pass that fills it. Things refer to each other by index, or NO_INDEX. */
#ifndef ICC_ASMREWRITE_PROGRAM_H
#define ICC_ASMREWRITE_PROGRAM_H

#include "asmrewrite/target/frame.h"
#include "asmrewrite/graph/graph.h"
#include "asmrewrite/rewrite.h"
#include "asmrewrite/text/statements.h"
#include "asmrewrite/target/target.h"
#include "format/plan.h"
#include "support/names.h"

typedef VEC(uint32_t) Indexes;

/* parse() */

typedef enum {
    PIECE_LABEL,
    PIECE_INSTRUCTION,
    PIECE_DATA,
    PIECE_ALIGNMENT
} PieceKind;

/* A statement in a code section that has an address. */
typedef struct {
    uint32_t statement;
    uint32_t last_statement; /* it, or the last of the unwind directives that belong to it */
    uint32_t frame, frame_after;
    uint32_t syntax; /* the statement that chose the syntax in force */
    int32_t subsection;
    uint32_t source_file, source_line; /* from .loc */
    uint32_t first_reference, reference_count;
    uint32_t section, offset, size; /* assemble_twin() */
    uint8_t kind;                   /* PieceKind */
    bool handwritten : 1;
    bool is_string : 1;
    bool is_directive : 1;
    bool follows_function : 1; /* a .size or .cfi_endproc comes just before */
    bool mentions_dot : 1;
    bool is_needed : 1;        /* false for a label that only debugging information uses */
    bool address_is_used : 1;  /* a label that anything but a direct branch names */
    bool is_table_base : 1;    /* a label that the entries of some table are relative to */
    bool is_named_in_data : 1; /* a label whose address something other than an instruction takes */
    bool may_be_compared : 1;  /* a label whose address may serve for more than going there */
    bool is_tool_site : 1;     /* a label that a table for tracers and debuggers names */
} Piece;

/* A statement names a label in code. */
typedef struct {
    uint32_t statement;
    uint32_t label; /* a piece */
    bool is_subtracted : 1;
    bool is_difference : 1; /* something is subtracted from it */
    bool in_exception_table : 1;
    bool has_offset : 1; /* as in label+4 */
} Reference;

/* assemble_twin() */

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
    /* For each stretch of the code, the first relocation and instruction that end after its start.
     */
    uint32_t *relocation_index, *instruction_index;
    uint32_t first_instruction, instruction_end; /* decode() */
    uint32_t first_function, function_end;       /* find_functions() */
    uint32_t unit;                               /* build_flow() */
} Section;

/* decode() and link_instructions() */

typedef struct {
    uint32_t section, offset;
} Place;

/* Instructions are in address order, section by section. */
typedef struct {
    Facts facts;
    uint32_t offset;
    uint32_t piece, last_piece;
    uint32_t target; /* the instruction in this file that a direct branch or call surely reaches */
    uint32_t callee; /* the symbol that it names instead */
    uint32_t function; /* find_functions() */
    uint32_t block;    /* build_flow() */
    RegisterSet live;  /* before it; find_liveness() */
    int8_t shift;      /* see ICC_INSTRUCTION_SHIFT_BIT */
    bool handwritten : 1;
    bool falls : 1;            /* control can go on to the next instruction */
    bool open_before : 1;      /* the text can be cut before it */
    bool open_after : 1;       /* and after it */
    bool glued : 1;            /* no code may come just before it */
    bool glued_after : 1;      /* or just after it */
    bool keeps_label : 1;      /* added code goes before the label on it, which is a tool's */
    bool is_padding : 1;       /* the instrumented code has padding of its own instead */
    bool follows_gap : 1;      /* data or an alignment lies before it */
    bool skips_gap : 1;        /* it jumps over the rest of its own padding */
    bool needs_new_target : 1; /* its text would miss the target once code has moved */
    bool needs_label : 1;      /* added code branches to it */
    bool is_targeted : 1;      /* by a direct branch or call */
    bool shared_only : 1;      /* see ICC_INSTRUCTION_SHARED_ONLY */
    bool address_taken : 1;
    bool is_called : 1;
    bool is_jumped_to : 1;
    bool is_compared : 1;   /* the program may hold its address against another; see Piece */
    bool may_catch : 1;     /* an exception table or another instruction takes its address */
    bool checks_budget : 1; /* before it, though no counter does; weigh_counters() */
} Instruction;

/* Code that must stay as it is. */
typedef struct {
    Place place;
    const char *reason;
    bool may_stride; /* into the functions that follow */
} Hazard;

/* find_inlines() */

typedef struct {
    const char *symbol, *file;
} Inline;

/* find_functions() */

typedef struct {
    const char *name;
    uint32_t section, offset, size;
    uint32_t first_instruction, instruction_end;
    uint32_t first_block, block_end; /* build_flow() */
    uint32_t returns_to;             /* a node */
    const char *uncounted;           /* why it is left as it is, or null */
    bool has_symbol, is_typed, is_global, is_resolver;
    bool may_stride;   /* see Hazard */
    bool is_cold_part; /* of another function */
} Function;

/* build_flow() */

typedef struct {
    uint32_t first_instruction, instruction_end;
    uint32_t function;
    uint32_t number;                /* in its unit */
    uint32_t first_number;          /* of its first instruction, in its unit */
    uint32_t next, taken;           /* the blocks that its last instruction falls and branches to */
    uint32_t next_edge, taken_edge; /* in its unit; `next_edge` is FALL, RESUME or LEAVE */
    bool is_entry;                  /* control arrives in ways that the graph does not show */
    bool is_gated;
    float frequency, taken_share; /* estimate_frequencies() */
    uint32_t loop;                /* the header of the loop around it, if that has no loop inside */
    uint32_t step;    /* find_strides(): the instruction whose register counts for its loop */
    uint32_t counter; /* place_counters() */
    uint32_t entry;   /* as in IccInduction, if it holds `step` */
    uint32_t spot;    /* the instruction that its counter comes before */
    bool pays_late;   /* weigh_counters(): it holds `step`, whose trips reach the total in bulk */
} Block;

typedef struct {
    IccEdge arc;
    uint32_t block;   /* that it leaves; for ICC_EDGE_RESUME, the call's; for ARRIVE, its own */
    uint32_t counter; /* place_counters() */
} Edge;

/* As Block.step, while a loop's trips have yet to reach its counter. */
typedef struct {
    uint32_t step;
    bool holds_distance; /* as in IccInduction */
} OwedTrips;

typedef struct {
    Indexes sections;
    Indexes blocks;
    VEC(Edge) edges;
    uint32_t node_count, instruction_count;
    Indexes counted, derived; /* place_counters(); as in IccPlan */
    uint32_t word_count;      /* its counters, and the words for IccInduction.entry */
    int32_t *weights;         /* weigh_counters(): what each counter adds to the running total */
    int32_t *lags;            /* by node: the true count there, less the running total */
    VEC(IccRange) spans;      /* instrument() */
    VEC(IccPending) span_lags;
    Indexes span_labels;
    VEC(OwedTrips) span_trips;
    Indexes region_ends; /* for each section, the end of its spans */
} Unit;

/* instrument() */

#define AFTER_STATEMENT UINT32_MAX

/* Replaces `removed` bytes of code at `offset`, in or at an end of a statement, with text. */
typedef struct {
    uint32_t statement, piece, offset, removed;
    uint32_t text_start; /* in Program.added_text; the text ends where the next edit's starts */
} Edit;

typedef struct Program {
    const RewriteJob *job;
    const Target *target;
    const char *failure; /* why the file cannot be rewritten */
    bool assembler_warned, differs_from_plain;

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

    Buffer twin;
    VEC(Section) sections;
    VEC(Symbol) symbols;
    Indexes local_symbols;            /* those with names, by section and offset */
    VEC(Relocation) data_relocations; /* those of the program's data that name code */

    VEC(Instruction) instructions;
    VEC(Inline) inlines;
    uint32_t *inline_of; /* for each instruction; null if nothing is inlined */
    VEC(Hazard) hazards;
    VEC(Function) functions;
    VEC(Block) blocks;
    Neighbours predecessors; /* of each block, by its `next` or `taken` */
    VEC(Unit) units;

    VEC(Edit) edits;
    Buffer added_text;
    bool names_runtime;
} Program;

/* The passes. One that returns false has set `failure`. */
bool parse(Program *program);
bool assemble_twin(Program *program);
void decode(Program *program);
void link_instructions(Program *program);
void find_taken_addresses(Program *program);
void find_inlines(Program *program);
bool find_hazards(Program *program);
void find_computed_jumps(Program *program);
void find_functions(Program *program);
void pin_addresses(Program *program);
bool check_plain_functions(Program *program);
void build_flow(Program *program);
void find_liveness(Program *program);
void estimate_frequencies(Program *program);
void find_strides(Program *program);
bool place_counters(Program *program);
void weigh_counters(Program *program);
void instrument(Program *program);
void emit_code(const Program *program, Buffer *out);
void emit_plans(const Program *program, Buffer *out);

/* Whether a loaded section of this name lists places in code that control never enters by it. */
bool is_table_for_tools(Text section);

/* Part of assemble_twin(): the sections and symbols of the object in `twin`. */
bool read_object(Program *program);

/* Parts of build_flow(). */
void find_hidden_calls(Program *program);
void add_return_junctions(Program *program);

/* The function that a call's edge leads straight to, or null. */
const Function *direct_callee(const Program *program, const Instruction *call);

/* A plan that holds nothing but the news that the whole file is left uncounted. */
void emit_uncounted_plan(const Program *program, const char *reason, Buffer *out);

/* The instruction that starts at `place`, and the one that holds it; or NO_INDEX. */
uint32_t instruction_at(const Program *program, Place place);
uint32_t instruction_over(const Program *program, Place place);

/* What an instruction names by its distance. `symbol` is set if the linker has the last word;
 * `place` is then where this file defines it. A place that is not in code has no section. */
typedef struct {
    Place place;
    uint32_t symbol;
} Destination;

Destination destination_of(const Program *program, const Instruction *instruction);

/* The label that a direct branch plainly names, or null. */
const Piece *label_named_by(const Program *program, const Instruction *branch);

bool is_function_symbol(const Symbol *symbol);

/* The local symbol that holds `offset` in the section that `section` stands for, or null. */
const Symbol *local_symbol_over(const Program *program, const Symbol *section, int64_t offset);

/* The first relocation in the `size` bytes at `place`, or null. */
const Relocation *relocation_in(const Program *program, Place place, uint32_t size);

static inline bool fail(Program *program, const char *why)
{
    program->failure = why;
    return false;
}

static inline Place place_of_piece(const Piece *piece)
{
    return (Place){piece->section, piece->offset};
}

static inline Place place_of(const Program *program, const Instruction *instruction)
{
    return (Place){program->pieces.at[instruction->piece].section, instruction->offset};
}

static inline const Instruction *first_of(const Program *program, const Block *block)
{
    return &program->instructions.at[block->first_instruction];
}

static inline const Instruction *last_of(const Program *program, const Block *block)
{
    return &program->instructions.at[block->instruction_end - 1];
}

static inline bool is_call(const Instruction *instruction)
{
    return instruction->facts.control == CONTROL_CALL ||
           instruction->facts.control == CONTROL_INDIRECT_CALL;
}

static inline bool is_direct(const Instruction *instruction)
{
    return instruction->facts.control == CONTROL_BRANCH ||
           instruction->facts.control == CONTROL_JUMP || instruction->facts.control == CONTROL_CALL;
}

static inline bool is_pinned_trap(const Instruction *instruction)
{
    return instruction->facts.control == CONTROL_TRAP && instruction->glued;
}

static inline bool starts_block(const Instruction *instruction, const Instruction *previous)
{
    return instruction->is_targeted || instruction->address_taken || !previous->falls ||
           previous->skips_gap || previous->facts.control != CONTROL_NONE;
}

/* What is live if control goes straight on from the block. */
static inline RegisterSet live_at_next(const Program *program, const Block *block)
{
    return block->next == NO_INDEX ? program->target->everything : last_of(program, block)[1].live;
}

static inline bool keeps_total(const Program *program)
{
    return program->job->modes.call_graph || program->job->modes.budget;
}

static inline bool starts_function(const Program *program, const Block *block)
{
    const Function *function = &program->functions.at[block->function];
    return function->has_symbol && !function->is_cold_part &&
           block->first_instruction == function->first_instruction;
}

static inline uint32_t length_of(const Block *block)
{
    return block->instruction_end - block->first_instruction;
}

/* The nodes of a unit's arc. */
static inline Link ends_of(const Unit *unit, uint32_t arc)
{
    if (arc < unit->blocks.count)
        return (Link){ICC_BLOCK_START(arc), ICC_BLOCK_END(arc)};
    const IccEdge *edge = &unit->edges.at[arc - unit->blocks.count].arc;
    return (Link){edge->from, edge->to};
}

/* What a counter adds to the running total; 0 if there is none. */
static inline int32_t weight_of(const Unit *unit, uint32_t counter)
{
    return unit->weights ? unit->weights[counter] : 0;
}

static inline bool steps_by_power_of_two(const Instruction *instruction)
{
    const int32_t step = instruction->facts.step;
    return __builtin_popcount((unsigned)(step < 0 ? -step : step)) == 1;
}

/* Without its spans. */
IccInduction stride_of(const Program *program, uint32_t step);

static inline bool has_own_step(const Block *block)
{
    return block->step >= block->first_instruction && block->step < block->instruction_end;
}

static inline Unit *unit_of(const Program *program, const Block *block)
{
    const uint32_t section = program->functions.at[block->function].section;
    return &program->units.at[program->sections.at[section].unit];
}

static inline void add_hazard(Program *program, Place place, const char *reason)
{
    VEC_PUSH(program->hazards, (Hazard){place, reason, false});
}

static inline void add_stride_hazard(Program *program, Place place, const char *reason)
{
    VEC_PUSH(program->hazards, (Hazard){place, reason, true});
}

/* Added labels: .Licc, a letter for the kind, and a number. */
#define SPAN_LABEL ".Licc.s"
#define TARGET_LABEL ".Licc.i" /* by instruction */
#define BODY_LABEL ".Licc.b"   /* by block: past the news that its function was entered */
#define STUB_LABEL ".Licc.t"
#define REGION_LABEL ".Licc.r"     /* by section */
#define REGION_END_LABEL ".Licc.e" /* by section */
#define COUNTERS_LABEL ".Licc.c"   /* by unit */
#define PLAN_LABEL ".Licc.p"       /* by unit */

#endif
