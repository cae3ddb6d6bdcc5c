#include "asmrewrite/decode/pins.h"

static const char would_part[] = "it has a label that added code would part from its instruction";

/* Whether the address that follows it is handed to a callee, the kernel or a handler. */
static bool reveals_its_end(const Instruction *instruction)
{
    return is_call(instruction) || instruction->facts.control == CONTROL_SYSCALL ||
           instruction->facts.is_interrupt;
}

static void pin_end_at(Program *program, SectionOffset place)
{
    const uint32_t index =
        place.offset ? instruction_over(program, (SectionOffset){place.section, place.offset - 1})
                     : NO_INDEX;
    if (index != NO_INDEX && reveals_its_end(&program->instructions.at[index]))
        program->instructions.at[index].glued_after = true;
}

static void pin_ends(Program *program)
{
    VEC_EACH(instruction, program->instructions) {
        if (!instruction->falls || !reveals_its_end(instruction) || instruction[1].follows_gap)
            continue;
        Instruction *next = instruction + 1;
        /* Some runtimes keep facts about a call in the operand of a nop after it. */
        const bool is_tagged = is_call(instruction) && instruction->handwritten &&
                               next->facts.is_nop && next->facts.length > 2 && !next->is_padding;
        instruction->glued_after |= next->is_compared || is_tagged;
        next->glued |= is_tagged;
    }
    /* These may have data or nothing after them. */
    VEC_EACH(piece, program->pieces)
        if (piece->may_be_compared && piece->handwritten)
            pin_end_at(program, place_of_piece(piece));
    VEC_EACH(symbol, program->symbols)
        if (symbol->is_global && symbol->type == STT_NOTYPE)
            pin_end_at(program, (SectionOffset){symbol->section, symbol->offset});
}

/* A handler may look at any register, and go on at a label that does. */
static void pin_start(const Program *program, Instruction *instruction)
{
    instruction->glued = true;
    instruction->facts.reads = program->target->everything;
}

/* A compiler does not say which instruction comes first after its label, unless that is a trap. */
static bool has_handwritten_label(const Program *program, const Instruction *instruction)
{
    return instruction->handwritten ||
           (instruction->piece && program->pieces.at[instruction->piece - 1].kind == PIECE_LABEL &&
            program->pieces.at[instruction->piece - 1].handwritten);
}

/* Whether a signal may find a thread at it, or just after it, through its own doing. */
static bool may_signal(const Facts *facts)
{
    return facts->control == CONTROL_NONE ? facts->may_fault || facts->is_interrupt
                                          : facts->control == CONTROL_TRAP;
}

/* Whether a counter or hook has to come between the instruction and its label. Control may come to
 * the label unseen, and leave by the instruction. Code at a function's start needs the stack
 * pointer as the caller left it, and must stay out of a loop. */
static bool needs_code_first(const Program *program, const Instruction *instruction, bool is_entry)
{
    const Facts *facts = &instruction->facts;
    return is_call(instruction) || facts->control == CONTROL_SYSCALL || instruction->glued_after ||
           (is_entry && program->room.at_function_starts &&
            (instruction->is_jumped_to || facts->moves_stack));
}

static bool has_indirect_jump(const Program *program, const Function *function)
{
    for (uint32_t i = function->first_instruction; i < function->instruction_end; i++)
        if (program->instructions.at[i].facts.control == CONTROL_INDIRECT_JUMP &&
            program->instructions.at[i].callee == NO_INDEX)
            return true;
    return false;
}

/* Whether the label on it is evidently there to be called, jumped to or returned to. */
static bool is_destination(const Program *program, const Instruction *instruction)
{
    const Instruction *previous = instruction == program->instructions.at ? NULL : instruction - 1;
    if (instruction->is_called)
        return true;
    return previous && previous->falls ? previous->glued_after || previous->is_padding
                                       : !instruction->is_targeted;
}

/* Returns why the label cannot be kept on its instruction, or null. */
static const char *pin_label(const Program *program, Instruction *instruction, bool is_entry,
                             bool has_other_use)
{

    const Facts *facts = &instruction->facts;
    if (!has_handwritten_label(program, instruction) &&
        (is_entry || facts->control != CONTROL_TRAP))
        return NULL;
    if (facts->is_nop && facts->length >= program->target->jump_size && !instruction->is_padding &&
        !has_other_use)
        return "it has a nop that the program may patch";
    const bool uses_stack = facts->control == CONTROL_NONE && facts->accesses_memory && !is_entry;
    if (!may_signal(facts) && !reveals_its_end(instruction) && !uses_stack)
        return NULL;
    if (needs_code_first(program, instruction, is_entry))
        return has_other_use ? NULL : would_part;
    pin_start(program, instruction);
    return NULL;
}

/* Whether a handler may answer a fault at the function's first instruction by going on further in,
 * and so pass over a hook that comes after that instruction. */
static bool may_skip_entry(const Program *program, const Function *function)
{
    const Instruction *first = &program->instructions.at[function->first_instruction];
    if (!first->handwritten || !first->is_compared || !may_signal(&first->facts))
        return false;
    for (uint32_t i = 1; i < function->instruction_end - function->first_instruction; i++)
        if (first[i].is_compared && !first[i - 1].falls)
            return true;
    return false;
}

static void pin_starts(Program *program, Function *function)
{
    if (function->uncounted || function->first_instruction == function->instruction_end)
        return;
    const bool dispatches = function->is_cold_part || has_indirect_jump(program, function);
    if (program->room.at_function_starts && !dispatches && may_skip_entry(program, function))
        function->uncounted = would_part;
    for (uint32_t i = function->first_instruction; i < function->instruction_end; i++) {
        Instruction *instruction = &program->instructions.at[i];
        if (!instruction->is_compared)
            continue;
        const bool is_entry = i == function->first_instruction && function->has_symbol;
        const bool is_function = is_entry && (function->is_typed || !i || !instruction[-1].falls);
        const char *reason =
            pin_label(program, instruction, is_entry,
                      is_function || dispatches || is_destination(program, instruction));
        function->uncounted = function->uncounted ? function->uncounted : reason;
    }
}

/* Control never goes to a label that only a tracer's table names, so code can go before it. */
static void pin_tool_site(const Program *program, Instruction *instruction)
{
    const Piece *piece = &program->pieces.at[instruction->piece];
    const Piece *label = instruction->piece ? piece - 1 : NULL;
    if (!label || !label->is_tool_site || label->is_needed ||
        instruction->offset != piece->offset || label->last_statement + 1 != piece->statement)
        return;
    const Text name = program->statements.at[label->statement].text;
    instruction->keeps_label = is_digit(name.at[0]) || text_starts(name, ".L");
    /* A probe's arguments may be in any register. */
    if (instruction->handwritten)
        instruction->facts.reads |= program->target->everything & ~program->target->flags;
}

void pin_addresses(Program *program)
{
    pin_ends(program);
    VEC_EACH(function, program->functions)
        pin_starts(program, function);
    VEC_EACH(instruction, program->instructions)
        pin_tool_site(program, instruction);
}
