#include "asmrewrite/emit/realign.h"

/* In bytes. Padding that control falls through runs each time that the loop is entered. */
static const float PADDING_PER_TRIP = 3.2F;

static uint32_t size_of_counter(const Builder *builder, const ModeState *modes, const Block *block,
                                uint32_t counter)
{
    return counter == NO_INDEX
               ? 0
               : builder->target->increment_size + modes_size_beside(modes, block, counter);
}

/* The bytes of the small loop that starts with `top`, counters included; 0 if there is none. */
static uint32_t size_of_loop(const Builder *builder, const Estimate *estimates,
                             const ModeState *modes, const Block *top)
{
    const Program *program = builder->program;
    const uint32_t *edge_counters = builder->placement->units[builder->unit].of_edge;
    const uint32_t first = index_of_block(program, top), loop = estimates[first].loop;
    const uint32_t end = program->functions.at[top->function].block_end;
    const uint32_t most = 2U << program->target->line_bits;
    if (loop == NO_INDEX || !first || estimates[first - 1].loop == loop ||
        top[-1].function != top->function || first_of(program, top)->handwritten)
        return 0;
    uint32_t size = 0;
    for (uint32_t i = first; i < end && estimates[i].loop == loop && size <= most; i++) {
        const Block *block = &program->blocks.at[i];
        const BlockCounter *own = &builder->placement->blocks[i];
        const Instruction *last = last_of(program, block);
        size += last->offset + last->facts.length - first_of(program, block)->offset;
        size += holds_step(block, own->step) ? modes_size_beside(modes, block, own->counter)
                                             : size_of_counter(builder, modes, block, own->counter);
        if (block->taken == first)
            return size <= most ? size : 0;
        if (block->next_edge != NO_INDEX)
            size += size_of_counter(builder, modes, block, edge_counters[block->next_edge]);
    }
    return 0;
}

/* Pads only where the loop would otherwise reach into one more line of the instruction cache. */
void realign_loop(Builder *builder, const Estimate *estimates, const ModeState *modes,
                  const Block *top)
{
    Editor *editor = &builder->editor;
    const Program *program = editor->program;
    const uint32_t bits = program->target->line_bits,
                   size = size_of_loop(builder, estimates, modes, top);
    const uint32_t overhang = (size - 1) % (1U << bits);
    if (!size || !overhang || first_of(program, top)[-1].glued_after)
        return;
    const Estimate *header = &estimates[estimates[index_of_block(program, top)].loop];
    if (first_of(program, top)[-1].falls && (float)overhang > PADDING_PER_TRIP * header->trips)
        return;
    uint32_t piece = first_of(program, top)->piece;
    while (program->pieces.at[piece - 1].kind == PIECE_LABEL)
        piece--;
    edit_before_piece(editor, piece);
    buffer_format(edit_code(editor), ".p2align %u,,%u\n", bits, overhang);
}
