#include "asmrewrite/modes/budget/budget_checks.h"

#include "asmrewrite/modes/hook_calls.h"

static void add_spend_hook(Builder *builder, const Detour *detour)
{
    add_hook(builder, HOOK_SPEND, detour->live, detour->range, false);
}

void check_budget(Builder *builder, const char *sum, RegisterSet live, Range range)
{
    const Test test = open_test(builder, (Detour){add_spend_hook, live, .range = range});
    close_test(builder, &test,
               mode_target_of(builder->target)->emit_spend_test(&test.site, sum, branch_of(&test)));
}

IccInduction with_lead(IccInduction induction)
{
    /* The mark is seen to be passed up to two trips late. */
    if (induction.weight)
        induction.lead = (ICC_LARGEST_INSTALMENT / induction.weight - 2) * induction.step;
    return induction;
}

static IccInduction induction_in(const Builder *builder, const Total *total, Range range)
{
    return with_lead(
        weighed_induction(builder->program, builder->placement, &total->weights, range.step));
}

static void pay_instalment(Builder *builder, const Detour *detour)
{
    Editor *editor = &builder->editor;
    Total *total = detour->context;
    const IccInduction induction = induction_in(builder, total, detour->range);
    const int32_t instalment = induction.lead / induction.step * induction.weight;
    start_range(editor, detour->range);
    editor->pending = (IccPending){.instructions = editor->pending.instructions + instalment};
    add_increment(builder, ICC_SYMBOL_MARK, induction.lead, detour->live, detour->range);
    const Label sum = add_to_total(builder, total, instalment, detour->live, detour->range);
    check_budget(builder, sum.name, detour->live, detour->range);
}

void check_mark(Builder *builder, Total *total, RegisterSet live, Range range)
{
    const IccInduction induction = induction_in(builder, total, range);
    const Test test = open_test(builder, (Detour){pay_instalment, live, range, .context = total});
    close_test(
        builder, &test,
        mode_target_of(builder->target)->emit_mark_test(&test.site, &induction, branch_of(&test)));
}
