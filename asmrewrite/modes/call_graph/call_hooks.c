#include "asmrewrite/modes/call_graph/call_hooks.h"

#include "asmrewrite/analyse/liveness.h"
#include "asmrewrite/modes/hook_calls.h"

#define BODY_LABEL ".Licc.b" /* by block: past the news that its function was entered */

/* Whether the return address may be on top of the stack. */
static bool may_be_frameless(const Program *program, const Instruction *instruction)
{
    const Frame *frame = &program->frames.all.at[program->pieces.at[instruction->piece].frame];
    return !frame->procedure || (frame->base == program->target->stack_register &&
                                 frame->size == program->target->initial_frame_size);
}

static bool opens_frame(const Program *program, uint32_t index)
{
    const Block *block = index == NO_INDEX ? NULL : &program->blocks.at[index];
    return block && starts_function(program, block) &&
           (first_of(program, block)->handwritten ||
            may_be_frameless(program, first_of(program, block)));
}

Label body_label(uint32_t block)
{
    return numbered_label(BODY_LABEL, block);
}

bool loops_to_function_start(const Program *program, const Block *block)
{
    if (!opens_frame(program, block->taken))
        return false;
    const IccEdge *edge = &unit_of(program, block)->edges.at[block->taken_edge].way;
    return edge->to != ICC_OUTSIDE && !edge->enters_function &&
           !first_of(program, &program->blocks.at[block->taken])->glued;
}

static bool makes_calls(const Program *program, const Function *function)
{
    for (uint32_t i = function->first_instruction; i < function->instruction_end; i++)
        if (is_call(&program->instructions.at[i]))
            return true;
    return false;
}

/* Whether control may come here from deeper frames, other than just after a call: to a landing pad,
 * by a non-local goto, or past a mark that follows a call. The targets of tables are spared. */
static bool may_resume_at(const Program *program, const Block *block)
{
    const Instruction *first = first_of(program, block);
    const Function *function = &program->functions.at[block->function];
    return (first->may_catch && (function->is_cold_part || makes_calls(program, function))) ||
           (first > program->instructions.at && is_call(first - 1) && first[-1].glued_after);
}

static void add_resume_hook(Builder *builder, const Detour *detour)
{
    add_hook(builder, HOOK_RESUME, detour->live, detour->range, false);
}

static void check_for_lost_frames(Builder *builder, RegisterSet live, Range range)
{
    const Test test = open_test(builder, (Detour){add_resume_hook, live, .range = range});
    close_test(builder, &test,
               mode_target_of(builder->target)->emit_resume_test(&test.site, branch_of(&test)));
}

static void note_jump(Builder *builder, int32_t note, Range range)
{
    start_range(&builder->editor, range);
    const Site site = open_site(builder, builder->target->everything);
    mode_target_of(builder->target)->emit_jump_note(&site, note);
    close_site(builder);
}

void follow_calls_at_start(Builder *builder, RegisterSet live, Range range)
{
    const Program *program = builder->program;
    const Block *block = builder->block;
    const uint32_t index = index_of_block(program, block);
    if (opens_frame(program, index)) {
        add_hook(builder, HOOK_ARRIVE, live, range, false);
        const Label body = body_label(index);
        define_label(&builder->editor, &body);
    } else if (may_resume_at(program, block)) {
        check_for_lost_frames(builder, live, range);
    }

    const Instruction *last = last_of(program, block);
    if (is_call(last))
        return;
    if (last->callee != NO_INDEX)
        note_jump(builder, icc_jump_to(program->symbols.at[last->callee].name), range);
    else if (opens_frame(program, block->next) ||
             (opens_frame(program, block->taken) && !loops_to_function_start(program, block)))
        note_jump(builder, ICC_JUMP_TO_COUNTED, range);
}

static void note_indirect_jump(Builder *builder, const Instruction *jump, Range range)
{
    const Program *program = builder->program;
    const Piece *piece = &program->pieces.at[jump->last_piece];
    start_range(&builder->editor, range);
    const Site site = open_site(builder, builder->live[jump - program->instructions.at]);
    const ModeTarget *target = mode_target_of(builder->target);
    if (piece->kind != PIECE_INSTRUCTION || piece->syntax != NO_INDEX ||
        !target->emit_indirect_jump_note(&site, program->statements.at[piece->statement].text))
        target->emit_jump_note(&site, ICC_JUMP_TO_COUNTED);
    close_site(builder);
}

void follow_calls_at_end(Builder *builder, Range range)
{
    const Instruction *last = last_of(builder->program, builder->block);
    if (!last->open_before || last->glued)
        return;
    if (last->facts.control == CONTROL_RETURN)
        add_hook(builder, HOOK_RETURN, builder->live[builder->block->instruction_end - 1], range,
                 !last->facts.is_plain_return);
    else if (last->facts.control == CONTROL_INDIRECT_JUMP && last->callee == NO_INDEX &&
             may_be_frameless(builder->program, last))
        note_indirect_jump(builder, last, range);
}

/* The callee may have left by a jump to uncounted code, or this may be a return by longjmp. */
void follow_calls_after_end(Builder *builder)
{
    const Block *block = builder->block;
    const Instruction *last = last_of(builder->program, block);
    if (!is_call(last) || last->glued_after || block->next == NO_INDEX)
        return;
    check_for_lost_frames(builder, live_at_next(builder->program, builder->live, block),
                          (Range){ICC_OUTSIDE, 0, .step = NO_INDEX});
}
