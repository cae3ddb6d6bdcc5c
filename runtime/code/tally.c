#include "runtime/code/tally.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"

typedef struct {
    Name name;
    Count count;
} NamedCount;

bool start_tally(Tally *tally, Arena *arena)
{
    size_t function_count = 0;
    EACH_MODULE(module)
        EACH_PLAN(plan, module)
            function_count += plan->function_count;
    *tally = (Tally){arena, .all_functions = allocate(arena, function_count * sizeof(Count))};
    return tally->all_functions;
}

UnitTally start_unit_tally(Tally *tally, Count *functions, const Module *module,
                           const IccPlan *plan)
{
    if (plan->function_count && !functions->label) {
        const char *strings = icc_plan_string(plan, 0);
        IccRows rows = icc_plan_rows(plan, ICC_PLAN_FUNCTIONS);
        for (uint32_t i = 0; i < rows.count; i++) {
            const uint32_t *row = icc_row(&rows, i);
            functions[i].label = strings + row[ICC_FUNCTION_LABEL];
            functions[i].block_end = row[ICC_FUNCTION_BLOCK_END];
        }
    }
    return (UnitTally){tally,     plan, module->is_executable,
                       functions, NULL, icc_plan_rows(plan, ICC_PLAN_CALLS)};
}

static Count *enlist(Count **list, Count *count)
{
    if (!count->is_listed) {
        count->is_listed = true;
        count->next = *list;
        *list = count;
    }
    return count;
}

static Count *owner_of(UnitTally *unit, uint32_t node)
{
    const uint32_t block = (node - 1) / 2;
    Count *low = unit->functions, *recent = unit->recent;
    if (recent && block < recent->block_end && (recent == low || block >= recent[-1].block_end))
        return recent;
    for (Count *high = low + unit->plan->function_count - 1; low < high;) {
        Count *middle = low + (high - low) / 2;
        if (block < middle->block_end)
            high = middle;
        else
            low = middle + 1;
    }
    return unit->recent = enlist(&unit->tally->functions, low);
}

static void add_calls(UnitTally *unit, int64_t calls)
{
    Tally *tally = unit->tally;
    const char *name = icc_plan_string(unit->plan, unit->calls.row[ICC_CALL_NAME]);
    const NamedCount fresh = {{.text = name},
                              {.label = name + (int32_t)unit->calls.row[ICC_CALL_LABEL]}};
    Name **link = find_name(&tally->callees_by_name, name);
    if (*link || (*link = duplicate(tally->arena, &fresh, sizeof fresh)))
        enlist(&tally->callees, &((NamedCount *)*link)->count)->calls += calls;
}

void tally_correction(UnitTally *unit, const IccArc *arc, int64_t change)
{
    const int64_t instructions = change * icc_instructions_on(arc, unit->in_executable);
    owner_of(unit, arc->ends.from)->instructions += instructions;
    unit->tally->total += instructions;
}

void tally_flow(UnitTally *unit, const IccArc *arc, int64_t flow)
{
    const IccEdge ends = arc->ends;
    if (arc->is_block)
        tally_correction(unit, arc, flow);
    if (flow < 0)
        owner_of(unit, icc_is_block_node(unit->plan, ends.to) ? ends.to : ends.from)
            ->is_unbalanced = true;
    else if (ends.enters_function)
        owner_of(unit, ends.to)->calls += flow;
    else if (ends.to == ICC_OUTSIDE && icc_skip_to(&unit->calls, arc->number) &&
             unit->calls.row[ICC_CALL_ARC] == arc->number)
        add_calls(unit, flow);
}

static void drop_callee(Tally *tally, const char *name)
{
    NamedCount *callee = (NamedCount *)*find_name(&tally->callees_by_name, name);
    if (callee)
        callee->count.calls = 0;
}

void drop_counted_callees(Tally *tally)
{
    drop_callee(tally, "__tls_get_addr"); /* the linker removes these calls from executables */
    drop_callee(tally, "__icc_request");  /* our own */
    EACH_MODULE(module)
        EACH_PLAN(plan, module) {
            const char *strings = icc_plan_string(plan, 0);
            IccRows exports = icc_plan_rows(plan, ICC_PLAN_EXPORTS);
            for (uint32_t i = 0; i < exports.count; i++)
                drop_callee(tally, strings + *icc_row(&exports, i));
        }
}

void visit_reasons(const Tally *tally, ReasonVisitor *visit, void *context)
{
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (reason_text(reason))
            visit(context, "", reason_text(reason));
    for (const Count *function = tally->functions; function; function = function->next)
        if (function->is_unbalanced)
            visit(context, function->label,
                  "control entered or left it by a way that the runtime could not see");
}

static void visit_uncounted_in(const IccPlan *plan, ReasonVisitor *visit, void *context)
{
    IccRows functions = icc_plan_rows(plan, ICC_PLAN_FUNCTIONS);
    for (uint32_t i = 0; i < functions.count; i++) {
        const uint32_t *row = icc_row(&functions, i);
        if (row[ICC_FUNCTION_UNCOUNTED])
            visit(context, icc_plan_string(plan, row[ICC_FUNCTION_LABEL]),
                  icc_plan_string(plan, row[ICC_FUNCTION_UNCOUNTED]));
    }
}

void visit_uncounted_functions(ReasonVisitor *visit, void *context)
{
    EACH_MODULE(module)
        EACH_PLAN(plan, module)
            if (plan->flags & ICC_PLAN_UNCOUNTED)
                visit_uncounted_in(plan, visit, context);
}
