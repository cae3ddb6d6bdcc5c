#include "asmrewrite/decode/hazards.h"

#include "asmrewrite/decode/computed_jumps.h"

static const char computes_address[] = "it computes an address from a label in its code";

static void check_branch(const Program *program, Hazards *hazards, const Instruction *branch)
{
    const SectionOffset place = place_of(program, branch);
    const Destination destination = destination_of(program, branch);
    if (branch->callee != NO_INDEX) {
        const Symbol *callee = &program->symbols.at[branch->callee];
        if (text_starts(text_of(callee->name), "__morestack"))
            add_hazard(hazards, place, "it is built with -fsplit-stack");
        if (destination.place.section != NO_INDEX && destination.place.offset != callee->offset)
            add_hazard(hazards, (SectionOffset){callee->section, callee->offset}, computes_address);
        return;
    }
    if (branch->target == NO_INDEX) {
        /* A compiler may branch to the very end of a function, for a case that cannot happen. */
        if (!branch->handwritten && !branch->needs_new_target)
            return;
        add_hazard(hazards, place, "it jumps to where no instruction starts");
        add_hazard(hazards, destination.place, "a jump leads to where no instruction starts");
    } else if ((branch->needs_new_target || branch->facts.is_short_branch) &&
               !(branch->open_before && branch->open_after)) {
        add_hazard(hazards, place, "a jump in it shares a statement with other code");
    }
}

/* Follows the registers that hold an address in code, as far as the straight line goes. */
static bool does_arithmetic_on_result(const Instruction *instruction)
{
    enum {
        LOOK_AHEAD = 64
    };
    RegisterSet holders = instruction->facts.result;
    for (int i = 0; i < LOOK_AHEAD && holders && instruction->falls && !is_call(instruction); i++) {
        const Facts *facts = &(++instruction)->facts;
        const bool uses = facts->reads & holders;
        if (uses && facts->is_arithmetic)
            return true;
        if (uses && !facts->accesses_memory)
            holders |= facts->result;
        else
            holders &= ~(facts->kills & facts->result);
    }
    return false;
}

static void check_operand(const Program *program, Hazards *hazards, const Instruction *instruction)
{
    const Piece *piece = &program->pieces.at[instruction->last_piece];
    const SectionOffset place = place_of(program, instruction);
    if (piece->mentions_dot)
        add_hazard(hazards, place, "it computes an address from its own");
    if (!instruction->facts.is_relative)
        return;
    const Destination destination = destination_of(program, instruction);
    if (instruction->facts.accesses_memory &&
        instruction_over(program, destination.place) != NO_INDEX)
        add_hazard(hazards, destination.place, "its instructions are read or written as data");
    const Text text = program->statements.at[piece->statement].text;
    const bool loads_literal = memchr(text.at, '=', text.length);
    const bool is_bare_distance = !piece->reference_count && !loads_literal &&
                                  !relocation_in(program, place, instruction->facts.length);
    if (is_bare_distance && (!instruction->glued_after || does_arithmetic_on_result(instruction)))
        add_hazard(hazards, place, "it computes an address from its own");
}

/* The kernel sends a thread there from anywhere in a restartable sequence, with no signal. */
static bool is_restart_handler(const Program *program, const Instruction *instruction)
{
    const uint32_t signature = program->target->restart_signature;
    const Text code = program->sections.at[place_of(program, instruction).section].code;
    return instruction->handwritten && instruction->address_taken &&
           instruction->offset >= sizeof signature &&
           !memcmp(code.at + instruction->offset - sizeof signature, &signature, sizeof signature);
}

static void check_instruction(const Program *program, Hazards *hazards,
                              const Instruction *instruction, bool is_first)
{
    if (is_direct(instruction))
        check_branch(program, hazards, instruction);
    else if (instruction->handwritten || instruction->facts.accesses_memory)
        check_operand(program, hazards, instruction);
    if (instruction->facts.computes_in_stack_pointer && instruction->handwritten)
        add_hazard(hazards, place_of(program, instruction),
                   "it uses the stack pointer for arithmetic");
    if (is_restart_handler(program, instruction))
        add_hazard(hazards, place_of(program, instruction), "it has a restartable sequence");
    const bool is_cut = is_first || starts_block(instruction, instruction - 1) ||
                        instruction->facts.control == CONTROL_SYSCALL;
    if (is_cut && !instruction->open_before)
        add_hazard(hazards, place_of(program, instruction),
                   "control enters or leaves in the middle of a statement");
}

/* The references of one statement. */
typedef struct {
    const Reference *first, *end;
    const Piece *user;              /* null outside code */
    const Instruction *instruction; /* null unless the statement is executed */
} Expression;

static SectionOffset place_named(const Program *program, const Reference *reference)
{
    return place_of_piece(&program->pieces.at[reference->label]);
}

/* Whether a table entry can still hold `distance` once the code in between has grown. */
static bool has_room_to_grow(const Target *target, Text statement, uint32_t distance)
{
    enum {
        MAX_GROWTH = 64
    }; /* an entry check and a counter for each one-byte instruction */
    static const char *const halves[] = {".short", ".value", ".word", ".hword", ".2byte"};
    const Text directive = take_name(&statement);
    if (is_word(directive, ".word") && target->word_size > 2)
        return true;
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        if (is_word(directive, halves[i]))
            return distance <= INT16_MAX / MAX_GROWTH;
    return !is_word(directive, ".byte");
}

/* As in `call 1f; 1: pop`, which makes it a base for other addresses. */
static bool is_return_address(const Program *program, SectionOffset place)
{
    const uint32_t index = instruction_at(program, place);
    const Instruction *previous = index ? &program->instructions.at[index - 1] : NULL;
    return previous && is_call(previous) && previous->target == index;
}

/* As in `start, end - start`, which describes a range, such as a restartable sequence. */
static bool follows_own_start(const Program *program, const Reference *subtrahend)
{
    const Reference *start = subtrahend - program->references.at >= 2 ? subtrahend - 2 : NULL;
    return start && start->label == subtrahend->label && !start->is_subtracted &&
           !start->is_difference && start->statement + 1 >= subtrahend->statement;
}

/* A difference of labels grows with the code between them. That is right for a table of targets,
 * and wrong for a size or a spacing. Compilers use neither of those. */
static void check_difference(const Program *program, Hazards *hazards, const Expression *expression,
                             const Reference *subtrahend)
{
    static const char as_number[] = "the size of its code is used as a number";
    const Statement *statement = &program->statements.at[subtrahend->statement];
    const SectionOffset start = place_named(program, subtrahend);
    if (subtrahend == expression->first) {
        if (statement->origin.handwritten && expression->user && expression->user->mentions_dot)
            add_hazard(hazards, start, as_number);
        return;
    }
    const SectionOffset end = place_named(program, subtrahend - 1);
    if (end.section != start.section || is_return_address(program, start))
        return;
    const bool is_forward = end.offset > start.offset;
    const bool is_target = (!expression->user || expression->user->kind == PIECE_DATA) &&
                           !expression->instruction && instruction_at(program, end) != NO_INDEX &&
                           !follows_own_start(program, subtrahend);
    const char *reason = statement->origin.handwritten && !is_target ? as_number : NULL;
    if (!has_room_to_grow(program->target, statement->text,
                          is_forward ? end.offset - start.offset : start.offset - end.offset))
        reason = "it has a table of label differences whose entries are too narrow to grow";
    if (!reason)
        return;
    add_hazard(hazards, start, reason);
    add_hazard(hazards, (SectionOffset){end.section, end.offset - is_forward}, reason);
}

/* A table's base is added to its entries, which move with the code. */
static bool is_used_in_arithmetic(const Expression *expression, const Piece *label)
{
    const Instruction *instruction = expression->instruction;
    if (!instruction || !instruction->handwritten || label->is_table_base ||
        expression->end - expression->first > 1)
        return false;
    return (instruction->facts.is_arithmetic && instruction->facts.reads) ||
           does_arithmetic_on_result(instruction);
}

static void check_expression(const Program *program, Hazards *hazards, const Expression *expression)
{
    if (expression->instruction && is_direct(expression->instruction))
        return;
    for (const Reference *reference = expression->first; reference < expression->end; reference++) {
        const Piece *label = &program->pieces.at[reference->label];
        const SectionOffset place = place_of_piece(label);
        if (instruction_over(program, place) == NO_INDEX)
            continue;
        if (instruction_at(program, place) == NO_INDEX)
            add_hazard(hazards, place, "a label lies inside one of its instructions");
        else if (reference->has_offset || is_used_in_arithmetic(expression, label))
            add_row_hazard(hazards, place, computes_address);
        else if (reference->is_subtracted && !reference->in_exception_table)
            check_difference(program, hazards, expression, reference);
    }
}

static void check_references(const Program *program, Hazards *hazards)
{
    const Piece *piece = program->pieces.at, *const pieces_end = piece + program->pieces.count;
    const Reference *const end = program->references.at + program->references.count;
    for (Expression at = {.end = program->references.at}; at.end < end;) {
        at = (Expression){at.end, at.end, NULL, NULL};
        const uint32_t statement = at.first->statement;
        while (at.end < end && at.end->statement == statement)
            at.end++;
        while (piece < pieces_end && piece->statement < statement)
            piece++;
        if (piece < pieces_end && piece->statement == statement) {
            at.user = piece;
            const uint32_t index =
                piece->size ? instruction_over(program, place_of_piece(piece)) : NO_INDEX;
            at.instruction = index == NO_INDEX ? NULL : &program->instructions.at[index];
        }
        check_expression(program, hazards, &at);
    }
}

/* Code between the linker's __start_ and __stop_ symbols is often copied elsewhere to run. */
static void check_section_bounds(const Program *program, Hazards *hazards)
{
    Names bounded = {0};
    VEC_EACH(symbol, program->symbols)
        if (text_starts(text_of(symbol->name), "__stop_"))
            *names_slot(&bounded, text_of(symbol->name + strlen("__stop_"))) = 0;
    VEC_EACH(section, program->sections) {
        if (names_find(&bounded, text_of(section->name)) == NO_INDEX)
            continue;
        for (uint32_t i = section->first_instruction; i < section->instruction_end; i++)
            add_hazard(hazards, place_of(program, &program->instructions.at[i]),
                       "the program uses the bounds of its section, perhaps to copy it");
    }
    names_free(&bounded);
}

bool find_hazards(const Program *program, Hazards *hazards)
{
    check_section_bounds(program, hazards);
    find_computed_jumps(program, hazards);
    VEC_EACH(instruction, program->instructions) {
        if (instruction->facts.uses_counter_base)
            return false;
        check_instruction(program, hazards, instruction, instruction == program->instructions.at);
    }
    if (program->references.count)
        check_references(program, hazards);
    return true;
}
