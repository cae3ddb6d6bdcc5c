#include "asmrewrite/decode/branches.h"

static bool same_place(SectionOffset a, SectionOffset b)
{
    return a.section == b.section && a.offset == b.offset;
}

static void link_branch(Program *program, Instruction *branch)
{
    const Destination destination = destination_of(program, branch);
    branch->callee = destination.symbol;
    if (destination.symbol != NO_INDEX)
        return;
    const Piece *label = label_named_by(program, branch);
    branch->needs_new_target = !label || !same_place(place_of_piece(label), destination.place);
    branch->target = instruction_at(program, destination.place);
    if (branch->target == NO_INDEX)
        return;
    Instruction *target = &program->instructions.at[branch->target];
    target->is_targeted = true;
    target->is_called |= is_call(branch);
    target->is_jumped_to |= !is_call(branch);
    branch->glued_after |= is_call(branch) && target == branch + 1 && !branch->facts.displacement;
}

/* The linker knows a TLS sequence by its bytes, from the relocation up to the call. */
static void glue_tls_sequence(const Target *target, Instruction *first, RelocationKind kind)
{
    int length = 1;
    while (length < LONGEST_TLS_SEQUENCE && first[length - 1].falls && !is_call(&first[length - 1]))
        length++;
    if (!is_call(&first[length - 1]))
        return;
    for (int i = 1; i < length; i++) {
        first[i - 1].glued_after = first[i].glued = true;
        const int offset = target->relaxed_offset(kind, length, i);
        first[i].shared_only = offset < 0;
        if (offset >= 0)
            first[i].shift = (int8_t)(offset - (int)(first[i].offset - first->offset));
    }
    /* Where instructions cannot change their length, a nop after the call gives it room. */
    Instruction *call = &first[length - 1];
    if (target->instruction_size && call->falls && call[1].facts.is_nop && !call[1].is_padding)
        call->glued_after = call[1].glued = true;
}

static void link_relocations(Program *program, uint32_t section)
{
    VEC_EACH(relocation, program->sections.at[section].relocations) {
        if (relocation->kind == RELOCATION_OTHER || relocation->kind == RELOCATION_RELATIVE)
            continue;
        const uint32_t index =
            instruction_over(program, (SectionOffset){section, relocation->offset});
        if (index == NO_INDEX)
            continue;
        Instruction *instruction = &program->instructions.at[index];
        if (relocation->kind == RELOCATION_LOW_BITS) {
            instruction->facts.is_arithmetic = false;
        } else if (relocation->kind == RELOCATION_DESCRIPTOR) {
            instruction->glued = true;
            instruction->facts.reads = program->target->everything;
        } else if (relocation->kind != RELOCATION_GOT) {
            glue_tls_sequence(program->target, instruction, relocation->kind);
        } else if (instruction->facts.control != CONTROL_NONE) {
            instruction->callee = relocation->symbol;
        }
    }
}

static void link_instruction(Program *program, Instruction *instruction)
{
    /* `longjmp` comes back to a call by an indirect jump, which must land on the mark. */
    instruction->glued |= instruction->facts.is_landing_mark;
    instruction->glued_after |=
        is_call(instruction) && instruction->falls && instruction[1].facts.is_landing_mark;
    if (is_direct(instruction)) {
        link_branch(program, instruction);
        return;
    }
    const Piece *piece = &program->pieces.at[instruction->last_piece];
    if (instruction->facts.is_relative && !piece->reference_count && instruction->handwritten &&
        instruction->falls &&
        same_place(destination_of(program, instruction).place, place_of(program, instruction + 1)))
        instruction->glued_after = instruction[1].address_taken = true;
}

void link_branches(Program *program)
{
    VEC_EACH(instruction, program->instructions)
        link_instruction(program, instruction);
    for (uint32_t i = 0; i < program->sections.count; i++)
        link_relocations(program, i);
}
