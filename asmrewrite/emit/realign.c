/* Aligns small loops again, now that counters have moved and lengthened them. Padding is counted
 * from the plain twin, so what is added here changes no count. */
#include "asmrewrite/edit/editor.h"

static uint32_t size_of_counter(const Program *program, const Unit *unit, uint32_t counter)
{
    if (counter == NO_INDEX)
        return 0;
    const int32_t weight = weight_of(unit, counter);
    return program->target->bump_size * (weight ? 2 : 1) +
           (weight > 0 && program->job->modes.budget ? program->target->test_size : 0);
}

static uint32_t size_of_block_counter(const Program *program, const Unit *unit, const Block *block)
{
    const Target *target = program->target;
    if (block->pays_late)
        return program->job->modes.budget ? target->bump_size + target->test_size : 0;
    return size_of_counter(program, unit, block->counter) -
           (has_own_step(block) ? target->bump_size : 0);
}

/* The bytes of the small loop that starts with `top`, counters included; 0 if there is none. */
static uint32_t size_of_loop(const Program *program, const Block *top)
{
    const Unit *unit = unit_of(program, top);
    const Block *end = program->blocks.at + program->functions.at[top->function].block_end;
    const uint32_t most = 2U << program->target->line_bits;
    if (top->loop == NO_INDEX || top == program->blocks.at || top[-1].loop == top->loop ||
        top[-1].function != top->function || first_of(program, top)->handwritten)
        return 0;
    uint32_t size = 0;
    for (const Block *block = top; block < end && block->loop == top->loop && size <= most;
         block++) {
        const Instruction *last = last_of(program, block);
        size += last->offset + last->facts.length - first_of(program, block)->offset;
        size += size_of_block_counter(program, unit, block);
        if (block->taken == (uint32_t)(top - program->blocks.at))
            return size <= most ? size : 0;
        if (block->next_edge != NO_INDEX)
            size += size_of_counter(program, unit, unit->edges.at[block->next_edge].counter);
    }
    return 0;
}

/* Pads only where the loop would otherwise reach into one more line of the instruction cache. */
void realign_loop(Editor *editor, const Block *top)
{
    const Program *program = editor->program;
    const uint32_t bits = program->target->line_bits, size = size_of_loop(program, top);
    const uint32_t overhang = (size - 1) % (1U << bits);
    if (!size || !overhang || first_of(program, top)[-1].glued_after)
        return;
    uint32_t piece = first_of(program, top)->piece;
    while (program->pieces.at[piece - 1].kind == PIECE_LABEL)
        piece--;
    edit_before_piece(editor, piece);
    buffer_format(edit_code(editor), ".p2align %u,,%u\n", bits, overhang);
}
