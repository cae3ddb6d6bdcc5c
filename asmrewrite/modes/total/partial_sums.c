/* Keeps the running total: beside each counter, and at the borders of loops that have none. */
#include "asmrewrite/edit/builder.h"

static Label next_lane(Builder *builder)
{
    const uint32_t count =
        builder->program->job->modes.call_graph ? ICC_CALL_GRAPH_SUMS : ICC_PARTIAL_SUMS;
    return numbered_label(ICC_SYMBOL_TOTAL "+",
                          builder->total_bumps++ % count * (uint32_t)sizeof(int64_t));
}

void add_to_total(Builder *builder, int32_t weight, RegisterSet live, Span span)
{
    if (!weight)
        return;
    const Label lane = next_lane(builder);
    start_span(&builder->editor, span);
    add_bump(builder, lane.name, weight, live, span,
             (IccPending){.instructions = builder->editor.lag.instructions - weight});
    if (weight > 0 && builder->program->job->modes.budget)
        add_tested_hook(builder, (HookCall){HOOK_SPEND, live, span, .lane = lane.name});
}

void mark_trips(Builder *builder, uint32_t step)
{
    const IccInduction stride = stride_of(builder->program, step);
    if (stride.weight)
        builder->target->emit_mark(edit_code(&builder->editor), &stride);
}

void pay_for_trips(Builder *builder, RegisterSet live, Span span)
{
    Editor *editor = &builder->editor;
    const IccInduction stride = stride_of(builder->program, span.step);
    if (!stride.weight)
        return;
    const Label lane = next_lane(builder);
    const Site site = site_at_cursor(builder, live);
    edit_code(editor);
    builder->target->begin_payment(&site, &stride, lane.name);
    span.has_paid = true;
    start_span(editor, span);
    const size_t length = site.out->length;
    builder->target->end_payment(&site, &stride);
    if (site.out->length != length)
        edit_code(editor);
    if (builder->program->job->modes.budget)
        add_tested_hook(builder, (HookCall){HOOK_SPEND, live, span, .lane = lane.name});
}

void pay_instalment(Builder *builder, RegisterSet live, Span span)
{
    const IccInduction stride = stride_of(builder->program, span.step);
    const int32_t instalment = stride.lead / stride.step * stride.weight;
    start_span(&builder->editor, span);
    add_bump(builder, ICC_SYMBOL_MARK, stride.lead, live, span,
             (IccPending){.instructions = builder->editor.lag.instructions + instalment});
    add_to_total(builder, instalment, live, span);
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

void keep_total_before(Builder *builder, uint32_t index, Span span)
{
    const Program *program = builder->program;
    const Block *block = builder->block;
    const Instruction *instruction = &program->instructions.at[index];
    if (has_own_step(block) && block->spot == index) {
        if (!block->pays_late)
            add_to_total(builder, weight_of(builder->editor.unit, block->counter),
                         instruction->live, span);
        else if (program->job->modes.budget)
            add_tested_hook(builder, (HookCall){HOOK_INSTALMENT, instruction->live, .span = span});
    }
    if (instruction->checks_budget)
        add_tested_hook(builder, (HookCall){HOOK_SPEND, instruction->live, .span = span});
    const uint16_t removable = removable_from(program, block, index);
    if (removable) {
        start_span(&builder->editor, span);
        add_bump(builder, ICC_SYMBOL_EXECUTABLE_TOTAL, -removable, instruction->live, span,
                 (IccPending){.more_in_executable = removable});
    }
}
