/* Tells the runtime where functions are entered and left. Each hook stands next to an edge to the
 * outside, where the running total is exact. */
#include "asmrewrite/edit/builder.h"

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

bool loops_to_function_start(const Program *program, const Block *block)
{
    if (!program->job->modes.call_graph || !opens_frame(program, block->taken))
        return false;
    const IccEdge *edge = &unit_of(program, block)->edges.at[block->taken_edge].arc;
    return edge->to != ICC_OUTSIDE && !edge->enters_function &&
           !first_of(program, &program->blocks.at[block->taken])->glued;
}

/* Whether control may come here from deeper frames, other than just after a call: to a landing pad,
 * by a non-local goto, or past a mark that follows a call. The targets of tables are spared. */
static bool may_resume_at(const Program *program, const Block *block)
{
    const Instruction *first = first_of(program, block);
    return first->may_catch ||
           (first > program->instructions.at && is_call(first - 1) && first[-1].glued_after);
}

static void note_jump(Builder *builder, int32_t note, Span span)
{
    start_span(&builder->editor, span);
    const Site site = site_at_cursor(builder, builder->target->everything);
    edit_code(&builder->editor);
    builder->target->emit_jump_note(&site, note);
}

void follow_calls_at_start(Builder *builder, RegisterSet live, Span span)
{
    const Program *program = builder->program;
    const Block *block = builder->block;
    const uint32_t index = (uint32_t)(block - program->blocks.at);
    if (opens_frame(program, index)) {
        add_hook(builder, (HookCall){HOOK_ARRIVE, live, .span = span});
        const Label body = numbered_label(BODY_LABEL, index);
        define_label(&builder->editor, &body);
    } else if (may_resume_at(program, block)) {
        add_tested_hook(builder, (HookCall){HOOK_RESUME, live, .span = span});
    }

    const Instruction *last = last_of(program, block);
    if (is_call(last))
        return;
    if (last->callee != NO_INDEX)
        note_jump(builder, icc_jump_to(program->symbols.at[last->callee].name), span);
    else if (opens_frame(program, block->next) ||
             (opens_frame(program, block->taken) && !loops_to_function_start(program, block)))
        note_jump(builder, ICC_JUMP_TO_COUNTED, span);
}

static void note_indirect_jump(Builder *builder, const Instruction *jump, Span span)
{
    const Program *program = builder->program;
    const Piece *piece = &program->pieces.at[jump->last_piece];
    start_span(&builder->editor, span);
    const Site site = site_at_cursor(builder, jump->live);
    edit_code(&builder->editor);
    if (piece->kind != PIECE_INSTRUCTION || piece->syntax != NO_INDEX ||
        !builder->target->emit_indirect_jump_note(&site,
                                                  program->statements.at[piece->statement].text))
        builder->target->emit_jump_note(&site, ICC_JUMP_TO_COUNTED);
}

void follow_calls_at_end(Builder *builder, Span span)
{
    const Instruction *last = last_of(builder->program, builder->block);
    if (!last->open_before || last->glued)
        return;
    if (last->facts.control == CONTROL_RETURN)
        add_hook(builder, (HookCall){HOOK_RETURN, last->live, span,
                                     .is_irregular = !last->facts.is_plain_return});
    else if (last->facts.control == CONTROL_INDIRECT_JUMP && last->callee == NO_INDEX &&
             may_be_frameless(builder->program, last))
        note_indirect_jump(builder, last, span);
}

/* The callee may have left by a jump to uncounted code, or this may be a return by longjmp. */
void follow_calls_after_end(Builder *builder)
{
    const Block *block = builder->block;
    const Instruction *last = last_of(builder->program, block);
    if (!is_call(last) || last->glued_after || block->next == NO_INDEX)
        return;
    add_tested_hook(builder, (HookCall){HOOK_RESUME, live_at_next(builder->program, block),
                                        .span = {ICC_OUTSIDE, 0, .step = NO_INDEX}});
}
