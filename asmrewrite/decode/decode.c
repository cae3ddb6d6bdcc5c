#include "asmrewrite/decode/decode.h"

#include <stdlib.h>

/* What is known of each byte of a section. */
enum {
    REACHED = 1,
    NAMED = 2,
    FUNCTION_START = 4,
    HAS_SYMBOL = 8,
};

enum {
    CACHE_BITS = 12,
    MAX_SWEEPS = 16, /* a target still not decoded by then becomes a hazard */
};

typedef struct {
    uint64_t bytes;
    Facts facts;
} Remembered;

typedef struct {
    Program *program;
    Hazards *hazards;
    Remembered *cache;
    uint8_t **marks;   /* by section */
    uint32_t section;  /* being swept */
    uint32_t offset;   /* of the first byte not yet swept */
    bool falls;        /* control can arrive here from the last instruction */
    bool needs_return; /* but only if a call, system call or interrupt comes back */
    bool labelled;     /* something names a place since the last instruction */
    bool after_gap;
    bool in_function; /* as far as a compiler's directives tell */
} Sweep;

static const Section *section_of(const Sweep *sweep)
{
    return &sweep->program->sections.at[sweep->section];
}

static const Piece *piece_at(const Sweep *sweep, uint32_t position)
{
    const Indexes *pieces = &section_of(sweep)->pieces;
    return position < pieces->count ? &sweep->program->pieces.at[pieces->at[position]] : NULL;
}

static uint32_t end_of(const Piece *piece)
{
    return piece->offset + piece->size;
}

static uint8_t *mark_at(const Sweep *sweep, SectionOffset place)
{
    return place.section != NO_INDEX &&
                   place.offset < sweep->program->sections.at[place.section].code.length
               ? &sweep->marks[place.section][place.offset]
               : NULL;
}

static void mark(const Sweep *sweep, SectionOffset place, uint8_t what)
{
    uint8_t *marks = mark_at(sweep, place);
    if (marks)
        *marks |= what;
}

static bool is_marked(const Sweep *sweep, uint32_t offset, uint8_t what)
{
    const uint8_t *marks = mark_at(sweep, (SectionOffset){sweep->section, offset});
    return marks && (*marks & what);
}

/* Data that can be written out again as plain bytes can be cut anywhere. */
static bool can_cut(const Sweep *sweep, const Piece *piece, uint32_t offset)
{
    return offset == piece->offset || offset == end_of(piece) ||
           (piece->kind == PIECE_DATA && !piece->reference_count && !piece->mentions_dot &&
            !relocation_in(sweep->program, place_of_piece(piece), piece->size));
}

static void stop_falling(Sweep *sweep)
{
    if (sweep->falls)
        VEC_LAST(sweep->program->instructions).falls = false;
    sweep->falls = false;
}

/* Long padding starts with a jump over the rest, and so does a sanitizer's function signature. */
static bool skips_gap(const Instruction *instruction, const Piece *piece)
{
    return instruction->facts.control == CONTROL_JUMP && instruction->facts.displacement > 0 &&
           piece->is_directive && (piece->kind != PIECE_DATA || !piece->handwritten);
}

static ReturnAddressUse follow_branch(const Sweep *sweep, const Instruction *instruction)
{
    const Program *program = sweep->program;
    const SectionOffset place = destination_of(program, instruction).place;
    if (!mark_at(sweep, place))
        return RETURN_ADDRESS_IGNORED;
    mark(sweep, place, REACHED);
    if (!is_call(instruction) || !instruction->handwritten)
        return RETURN_ADDRESS_IGNORED;
    return program->target->return_address_use(
        text_skip(program->sections.at[place.section].code, place.offset));
}

static void add_instruction(Sweep *sweep, uint32_t position, Facts facts)
{
    Program *program = sweep->program;
    const Piece *piece = piece_at(sweep, position), *last = piece;
    const uint32_t start = sweep->offset;
    sweep->offset += facts.length;
    while (end_of(last) < sweep->offset)
        last = piece_at(sweep, ++position);
    Instruction instruction = {
        .facts = facts,
        .offset = start,
        .piece = (uint32_t)(piece - program->pieces.at),
        .last_piece = (uint32_t)(last - program->pieces.at),
        .target = NO_INDEX,
        .callee = NO_INDEX,
        .block = NO_INDEX,
        .handwritten = piece->handwritten,
        .falls = facts.control != CONTROL_JUMP && facts.control != CONTROL_INDIRECT_JUMP &&
                 facts.control != CONTROL_RETURN && facts.control != CONTROL_TRAP,
        .open_before = can_cut(sweep, piece, start),
        .open_after = can_cut(sweep, last, sweep->offset),
        .is_padding = piece->kind == PIECE_ALIGNMENT,
        .follows_gap = sweep->after_gap,
    };
    if (skips_gap(&instruction, piece)) {
        sweep->offset += (uint32_t)facts.displacement;
        instruction.facts = (Facts){.length = facts.length, .is_nop = true};
        instruction.skips_gap = instruction.falls = true;
        instruction.glued = piece->kind == PIECE_DATA;
        instruction.open_after = sweep->offset == end_of(piece);
    } else if (is_direct(&instruction)) {
        const ReturnAddressUse use = follow_branch(sweep, &instruction);
        instruction.glued_after = use != RETURN_ADDRESS_IGNORED;
        const Piece *next = piece_at(sweep, position + 1);
        if (use == RETURN_ADDRESS_CHANGED && next && next->kind == PIECE_INSTRUCTION)
            add_hazard(sweep->hazards, place_of(program, &instruction),
                       "a function that it calls changes its return address");
    }
    if (!instruction.is_padding) {
        sweep->needs_return =
            is_call(&instruction) || facts.control == CONTROL_SYSCALL || facts.is_interrupt;
        sweep->labelled = instruction.glued_after;
    }
    sweep->falls = instruction.falls;
    sweep->after_gap = instruction.is_padding || instruction.skips_gap;
    VEC_PUSH(program->instructions, instruction);
}

/* Most statements repeat an earlier one's bytes. `left` is how many the statement has left. */
static bool decode_cached(const Sweep *sweep, Text code, uint32_t left, Facts *facts)
{
    uint64_t bytes = 0;
    if (left > sizeof bytes)
        return sweep->program->target->decode(code, facts);
    memcpy(&bytes, code.at, left);
    Remembered *entry = &sweep->cache[bytes * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
    if (entry->bytes != bytes || entry->facts.length != left) {
        if (!sweep->program->target->decode(code, facts))
            return false;
        if (facts->length != left)
            return true;
        *entry = (Remembered){bytes, *facts};
    }
    *facts = entry->facts;
    return true;
}

/* False if the bytes here are no instruction. */
static bool decode_one(Sweep *sweep, uint32_t position)
{
    Program *program = sweep->program;
    const Piece *piece = piece_at(sweep, position);
    const uint32_t left = end_of(piece) - sweep->offset;
    Text code = text_skip(section_of(sweep)->code, sweep->offset);
    if (piece->kind == PIECE_ALIGNMENT)
        code.length = left;
    Facts facts;
    /* The assembler may know newer instructions than the decoder. */
    if (!decode_cached(sweep, code, left, &facts) &&
        !(piece->kind == PIECE_INSTRUCTION &&
          program->target->assume((Text){code.at, left}, &facts)))
        return false;
    sweep->in_function |=
        piece->handwritten || is_marked(sweep, sweep->offset, REACHED | FUNCTION_START);
    if (facts.is_nop && !sweep->in_function && !sweep->falls) {
        /* Room for a patch, before a function. */
        sweep->offset += facts.length;
        sweep->after_gap = true;
        return true;
    }
    add_instruction(sweep, position, facts);
    return true;
}

/* The position after the data that starts at `position` and has no name inside it. */
static uint32_t end_of_data(const Sweep *sweep, uint32_t position, uint32_t most)
{
    const Piece *piece;
    do
        piece = piece_at(sweep, ++position);
    while (--most && piece && piece->kind == PIECE_DATA && !is_marked(sweep, piece->offset, NAMED));
    return position;
}

typedef struct {
    bool is_plausible; /* as code */
    Facts first, last;
    uint32_t next; /* the position after it */
} Reading;

static bool is_nameless_instruction(const Sweep *sweep, const Piece *piece)
{
    return piece && piece->kind == PIECE_INSTRUCTION &&
           !is_marked(sweep, piece->offset, NAMED | REACHED);
}

/* Tries the data from here to the next name as code. It may end in a prefix. */
static Reading read_as_code(const Sweep *sweep, uint32_t position)
{
    enum {
        LOOK_AHEAD = 64
    };
    Reading reading = {.next = end_of_data(sweep, position, LOOK_AHEAD)};
    const uint32_t end = end_of(piece_at(sweep, reading.next - 1));
    uint32_t at = sweep->offset;
    for (int i = 0; i < LOOK_AHEAD && at < end; i++, at += reading.last.length) {
        if (piece_at(sweep, position)->is_string ||
            !sweep->program->target->decode(text_skip(section_of(sweep)->code, at),
                                            &reading.last) ||
            reading.last.is_unusual)
            return reading;
        reading.first = i ? reading.first : reading.last;
    }
    const Piece *next = piece_at(sweep, reading.next);
    reading.is_plausible = at <= end || (next && !is_marked(sweep, next->offset, NAMED | REACHED));
    return reading;
}

static bool starts_with_filler(const Sweep *sweep, const Piece *piece)
{
    Facts facts;
    return sweep->program->target->decode(text_skip(section_of(sweep)->code, piece->offset),
                                          &facts) &&
           is_filler(&facts);
}

static const Piece *next_content(const Sweep *sweep, uint32_t position)
{
    enum {
        LOOK_AHEAD = 16
    };
    for (uint32_t i = position; i < position + LOOK_AHEAD && piece_at(sweep, i); i++)
        if (piece_at(sweep, i)->kind == PIECE_INSTRUCTION || piece_at(sweep, i)->kind == PIECE_DATA)
            return piece_at(sweep, i);
    return NULL;
}

/* Named data that no known path reaches is code if it starts as functions do, or runs on into an
 * instruction that nothing else reaches. If it merely looks like code, nobody can tell. */
static bool is_named_code(const Sweep *sweep, uint32_t position)
{
    const Piece *piece = piece_at(sweep, position);
    if (!piece->handwritten || sweep->offset != piece->offset ||
        !is_marked(sweep, piece->offset, NAMED))
        return false;
    const Reading reading = read_as_code(sweep, position);
    const Piece *next = piece_at(sweep, reading.next);
    if (!reading.is_plausible)
        return false;
    if (reading.first.is_landing_mark ||
        (is_nameless_instruction(sweep, next) && !starts_with_filler(sweep, next)))
        return true;
    next = next_content(sweep, reading.next);
    if (reading.last.control == CONTROL_RETURN ||
        (next && next->kind == PIECE_INSTRUCTION && !piece->reference_count &&
         !is_marked(sweep, next->offset, HAS_SYMBOL)))
        add_hazard(sweep->hazards, place_of_piece(piece),
                   "it holds bytes that could be code or data; .type would tell");
    return false;
}

/* Data may follow a call that never comes back to it, or the second of two opposite branches. */
static bool falls_into_data(const Sweep *sweep, uint32_t position)
{
    if (!sweep->falls || (sweep->needs_return && sweep->labelled))
        return false;
    const bool may_be_dead_end =
        sweep->needs_return ||
        (sweep->labelled && VEC_LAST(sweep->program->instructions).facts.control == CONTROL_BRANCH);
    return !may_be_dead_end || !piece_at(sweep, position)->handwritten ||
           read_as_code(sweep, position).is_plausible;
}

static bool is_code(const Sweep *sweep, uint32_t position)
{
    const Piece *piece = piece_at(sweep, position);
    if (piece->kind == PIECE_INSTRUCTION)
        return true;
    if (piece->kind == PIECE_ALIGNMENT && piece->follows_function && !piece->handwritten)
        return false;
    if (is_marked(sweep, sweep->offset, REACHED | FUNCTION_START))
        return true;
    if (piece->kind == PIECE_DATA)
        return falls_into_data(sweep, position) || is_named_code(sweep, position);
    const Piece *next =
        is_marked(sweep, sweep->offset, NAMED) ? next_content(sweep, position) : NULL;
    return sweep->falls || (next && next->kind == PIECE_INSTRUCTION);
}

/* Whether bytes that are no known instruction may run all the same. Those after a call are mostly
 * data, unless they start as a newer instruction would and lead on to code. */
static bool may_run_unknown(const Sweep *sweep, uint32_t position, bool reached)
{
    const Piece *piece = piece_at(sweep, position);
    if (piece->kind != PIECE_DATA)
        return piece->kind == PIECE_INSTRUCTION;
    if (!sweep->falls || !sweep->needs_return)
        return reached;
    const Piece *next = piece_at(sweep, end_of_data(sweep, position, UINT32_MAX));
    if (piece->is_string || VEC_LAST(sweep->program->instructions).glued_after || !next ||
        next->follows_function)
        return false;
    Facts facts;
    return sweep->program->target->assume(
        (Text){section_of(sweep)->code.at + sweep->offset, next->offset - sweep->offset}, &facts);
}

static void sweep_piece(Sweep *sweep, uint32_t position)
{
    const Piece *piece = piece_at(sweep, position);
    if (piece->follows_function) {
        stop_falling(sweep);
        sweep->in_function = false;
    }
    /* What is empty in the twin may not be once code has moved. */
    sweep->after_gap |= piece->kind != PIECE_LABEL && !piece->size;
    while (sweep->offset < end_of(piece)) {
        sweep->labelled |= is_marked(sweep, sweep->offset, NAMED);
        const bool reached = is_code(sweep, position);
        if (reached && decode_one(sweep, position))
            continue;
        if (may_run_unknown(sweep, position, reached))
            add_hazard(sweep->hazards, (SectionOffset){sweep->section, sweep->offset},
                       "it runs bytes that are not a known instruction");
        stop_falling(sweep);
        sweep->after_gap = true;
        sweep->offset++;
    }
}

static void index_instructions(const Program *program, Section *section)
{
    const Instruction *all = program->instructions.at;
    free(section->instruction_index);
    section->instruction_index = NEW(uint32_t, section->code.length / STRETCH + 1);
    for (uint32_t stretch = 0, next = section->first_instruction;
         stretch <= section->code.length / STRETCH; stretch++) {
        while (next < section->instruction_end &&
               all[next].offset + all[next].facts.length <= stretch * STRETCH)
            next++;
        section->instruction_index[stretch] = next;
    }
}

static void sweep_sections(const Sweep *shared)
{
    Program *program = shared->program;
    program->instructions.count = shared->hazards->count = 0;
    for (uint32_t i = 0; i < program->sections.count; i++) {
        Section *section = &program->sections.at[i];
        Sweep sweep = {program, shared->hazards,  shared->cache, shared->marks,
                       i,       .after_gap = true};
        section->first_instruction = program->instructions.count;
        for (uint32_t position = 0; position < section->pieces.count; position++)
            sweep_piece(&sweep, position);
        stop_falling(&sweep);
        section->instruction_end = program->instructions.count;
        index_instructions(program, section);
    }
}

/* Tools patch the nops at a function's start, and debuggers look for its frame there. Code for each
 * call needs the stack pointer as the caller left it. */
static void glue_prologues(const Sweep *sweep)
{
    bool leading = false;
    VEC_EACH(instruction, sweep->program->instructions) {
        leading |= *mark_at(sweep, place_of(sweep->program, instruction)) & FUNCTION_START;
        leading &= !instruction->handwritten && !instruction->is_padding &&
                   (instruction->facts.is_nop || instruction->facts.is_landing_mark ||
                    (instruction->facts.sets_up_frame && !sweep->program->room.at_function_starts));
        instruction->glued |= leading;
    }
}

static bool has_undecoded_target(const Sweep *sweep)
{
    const Program *program = sweep->program;
    VEC_EACH(piece, program->pieces) {
        if (piece->section == NO_INDEX || piece->kind == PIECE_INSTRUCTION || !piece->handwritten)
            continue;
        for (SectionOffset at = place_of_piece(piece); at.offset < end_of(piece); at.offset++)
            if ((*mark_at(sweep, at) & REACHED) && instruction_over(program, at) == NO_INDEX)
                return true;
    }
    return false;
}

void decode(Program *program, Hazards *hazards)
{
    const Sweep sweep = {program, hazards, NEW(Remembered, 1U << CACHE_BITS),
                         .marks = NEW(uint8_t *, program->sections.count)};
    for (uint32_t i = 0; i < program->sections.count; i++)
        sweep.marks[i] = NEW(uint8_t, program->sections.at[i].code.length);
    VEC_EACH(symbol, program->symbols)
        if (symbol->type != STT_SECTION)
            mark(&sweep, (SectionOffset){symbol->section, symbol->offset},
                 is_function_symbol(symbol) ? NAMED | HAS_SYMBOL | FUNCTION_START
                 : symbol->is_global        ? NAMED | HAS_SYMBOL
                                            : NAMED);
    VEC_EACH(piece, program->pieces)
        if (piece->kind == PIECE_LABEL)
            mark(&sweep, place_of_piece(piece), NAMED);

    VEC_RESERVE(program->instructions, program->pieces.count);
    int sweeps = 0;
    do
        sweep_sections(&sweep);
    while (++sweeps < MAX_SWEEPS && has_undecoded_target(&sweep));

    glue_prologues(&sweep);
    for (uint32_t i = 0; i < program->sections.count; i++)
        free(sweep.marks[i]);
    free(sweep.marks);
    free(sweep.cache);
}
