#include "asmrewrite/modes/modes.h"

#include "asmrewrite/modes/budget/budget_checks.h"
#include "asmrewrite/modes/budget/long_runs.h"
#include "asmrewrite/modes/call_graph/call_hooks.h"
#include "asmrewrite/modes/hook_calls.h"

/* Both modes keep a running total. */
struct ModeState {
    const Program *program;
    const Placement *placement;
    bool call_graph, budget;
    Total total;
    const bool *ends_long_run; /* by instruction, under a budget */
};

Room room_for_modes(Modes modes)
{
    return (Room){.at_function_starts = modes.call_graph,
                  .beside_steps = modes.call_graph || modes.budget};
}

ModeState *prepare_modes(const Program *program, const RegisterSet *live,
                         const Placement *placement)
{
    const Modes wanted = program->job->modes;
    if (!wanted.call_graph && !wanted.budget)
        return NULL;
    const Total total = {weigh_counters(program, live, placement, wanted.budget),
                         .sum_count = wanted.call_graph ? ICC_CALL_GRAPH_SUMS : ICC_PARTIAL_SUMS};
    ModeState *modes = NEW(ModeState, 1);
    *modes = (ModeState){program,
                         placement,
                         wanted.call_graph,
                         wanted.budget,
                         total,
                         wanted.budget ? find_long_runs(program, placement, &total.weights) : NULL};
    return modes;
}

static int32_t weight_of(const ModeState *modes, uint32_t unit, uint32_t counter)
{
    return modes->total.weights.units[unit].of_counter[counter];
}

static IccInduction induction_at(const ModeState *modes, uint32_t step)
{
    const IccInduction induction =
        weighed_induction(modes->program, modes->placement, &modes->total.weights, step);
    return modes->budget ? with_lead(induction) : induction;
}

void modes_at_block_start(ModeState *modes, Builder *builder, RegisterSet live, Range range)
{
    if (modes && modes->call_graph)
        follow_calls_at_start(builder, live, range);
}

void modes_before_instruction(ModeState *modes, Builder *builder, uint32_t index, Range range)
{
    if (!modes)
        return;
    const uint32_t block = index_of_block(modes->program, builder->block);
    const BlockCounter *placed = &modes->placement->blocks[block];
    const RegisterSet live = builder->live[index];
    if (holds_step(builder->block, placed->step) && placed->spot == index) {
        if (!modes->total.weights.pays_late[block])
            modes_after_counter(modes, builder, placed->counter, live, range);
        else if (modes->budget)
            check_mark(builder, &modes->total, live, range);
    }
    if (modes->budget && modes->ends_long_run[index])
        check_budget(builder, NULL, live, range);
    allow_for_linker(builder, index, range);
    if (modes->call_graph && index + 1 == builder->block->instruction_end)
        follow_calls_at_end(builder, range);
}

void modes_after_step(ModeState *modes, Builder *builder)
{
    const uint32_t block = index_of_block(builder->program, builder->block);
    if (modes && !modes->total.weights.pays_late[block])
        builder->editor.pending.instructions +=
            weight_of(modes, builder->unit, modes->placement->blocks[block].counter);
}

void modes_after_block(ModeState *modes, Builder *builder)
{
    if (modes && modes->call_graph)
        follow_calls_after_end(builder);
}

void modes_before_counter(ModeState *modes, Builder *builder, uint32_t counter)
{
    if (modes)
        builder->editor.pending =
            (IccPending){.instructions = weight_of(modes, builder->unit, counter)};
}

void modes_after_counter(ModeState *modes, Builder *builder, uint32_t counter, RegisterSet live,
                         Range range)
{
    const int32_t weight = modes ? weight_of(modes, builder->unit, counter) : 0;
    if (!weight)
        return;
    const Label sum = add_to_total(builder, &modes->total, weight, live, range);
    if (modes->budget && weight > 0)
        check_budget(builder, sum.name, live, range);
}

void modes_at_loop_entry(ModeState *modes, Builder *builder, uint32_t step)
{
    const IccInduction induction = modes ? induction_at(modes, step) : (IccInduction){0};
    if (induction.weight)
        mark_trips(builder, &induction);
}

void modes_at_loop_exit(ModeState *modes, Builder *builder, RegisterSet live, Range inside)
{
    const IccInduction induction = modes ? induction_at(modes, inside.step) : (IccInduction){0};
    if (!induction.weight)
        return;
    inside.has_paid = true;
    const Label sum = pay_for_trips(builder, &modes->total, &induction, live, inside);
    if (modes->budget)
        check_budget(builder, sum.name, live, inside);
}

bool modes_redirect(const ModeState *modes, const Block *block, Label *label)
{
    if (!modes || !modes->call_graph || !loops_to_function_start(modes->program, block))
        return false;
    *label = body_label(block->taken);
    return true;
}

uint32_t modes_size_beside(const ModeState *modes, const Block *block, uint32_t counter)
{
    if (!modes)
        return 0;
    const Program *program = modes->program;
    const uint32_t index = index_of_block(program, block);
    const int32_t weight =
        weight_of(modes, index_of_unit(program, unit_of(program, block)), counter);
    const bool pays_late =
        modes->total.weights.pays_late[index] && counter == modes->placement->blocks[index].counter;
    if (modes->budget && weight > 0)
        return program->target->increment_size + mode_target_of(program->target)->test_size;
    return weight && !pays_late ? program->target->increment_size : 0;
}

uint32_t modes_plan_flags(const ModeState *modes)
{
    if (!modes)
        return 0;
    return ICC_PLAN_TOTAL | (modes->call_graph ? ICC_PLAN_CALL_GRAPH : 0U) |
           (modes->budget ? ICC_PLAN_BUDGET : 0U);
}

void modes_hide_symbols(const ModeState *modes, Buffer *out)
{
    if (modes)
        buffer_add_string(out, "\t.hidden " ICC_SYMBOL_TOTAL ", " ICC_SYMBOL_EXECUTABLE_TOTAL
                               ", " ICC_SYMBOL_ARRIVE ", " ICC_SYMBOL_ARRIVE_FAR
                               ", " ICC_SYMBOL_RETURN ", " ICC_SYMBOL_RETURN_FAR
                               ", " ICC_SYMBOL_RESUME_FAR ", " ICC_SYMBOL_SPEND_FAR
                               ", " ICC_SYMBOL_FRAME ", " ICC_SYMBOL_JUMP "\n");
}

void modes_complete_induction(const ModeState *modes, uint32_t step, IccInduction *induction)
{
    if (modes)
        *induction = induction_at(modes, step);
}

void modes_complete_ranges(const ModeState *modes, uint32_t unit, UnitRanges *ranges)
{
    for (uint32_t i = 0; modes && i < ranges->starts.count; i++)
        ranges->starts.at[i].pending =
            pending_at(modes->program, &modes->total.weights, unit, &ranges->starts.at[i]);
}
