#include "asmrewrite/modes/total/partial_sums.h"

#include "asmrewrite/modes/hook_calls.h"

static Label next_sum(Total *total)
{
    return numbered_label(ICC_SYMBOL_TOTAL "+",
                          total->additions++ % total->sum_count * (uint32_t)sizeof(int64_t));
}

Label add_to_total(Builder *builder, Total *total, int32_t weight, RegisterSet live, Range range)
{
    Editor *editor = &builder->editor;
    const Label sum = next_sum(total);
    start_range(editor, range);
    editor->pending = (IccPending){.instructions = editor->pending.instructions - weight};
    add_increment(builder, sum.name, weight, live, range);
    return sum;
}

Label pay_for_trips(Builder *builder, Total *total, const IccInduction *induction, RegisterSet live,
                    Range paid)
{
    const Label sum = next_sum(total);
    const Site site = open_site(builder, live);
    take_effect(builder, mode_target_of(builder->target)->emit_payment(&site, induction, sum.name),
                paid);
    close_site(builder);
    return sum;
}

void mark_trips(Builder *builder, const IccInduction *induction)
{
    const Site site = open_site(builder, builder->target->everything & ~builder->target->flags);
    mode_target_of(builder->target)->emit_mark(&site, induction);
    close_site(builder);
}

/* The linker shortens the TLS sequence that starts here, if it makes an executable. */
static uint16_t removable_from(const Program *program, const Block *block, uint32_t index)
{
    const Instruction *first = &program->instructions.at[index], *at = last_of(program, block);
    uint16_t count = 0;
    for (; at > first && at->glued; at--)
        count += at->shared_only;
    return at == first && !first->glued && first->open_before ? count : 0;
}

void allow_for_linker(Builder *builder, uint32_t instruction, Range range)
{
    const uint16_t removable = removable_from(builder->program, builder->block, instruction);
    if (!removable)
        return;
    start_range(&builder->editor, range);
    builder->editor.pending = (IccPending){.more_in_executable = removable};
    add_increment(builder, ICC_SYMBOL_EXECUTABLE_TOTAL, -removable, builder->live[instruction],
                  range);
}
