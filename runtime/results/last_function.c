#include "runtime/results/last_function.h"

static bool is_instruction(IccPlace place)
{
    return place.plan &&
           place.instruction < icc_table_size(icc_plan_unit(place.plan), ICC_INSTRUCTIONS);
}

static void add_caller(LastFunction *last, IccPlace place, bool is_confirmed)
{
    const uint32_t block = icc_block_of_instruction(icc_plan_unit(place.plan), place.instruction);
    last->callers[last->count++] = (Caller){place.plan, block, is_confirmed};
}

static bool is_call(IccPlace place)
{
    if (!is_instruction(place) || !place.is_original)
        return false;
    const IccInstruction *instructions = icc_table(icc_plan_unit(place.plan), ICC_INSTRUCTIONS);
    return instructions[place.instruction].flags & ICC_INSTRUCTION_CALL;
}

void find_callers(LastFunction *last, const Ending *ending)
{
    const IccPlace here = locate(code_address(ending->pc));
    if (is_instruction(here)) {
        add_caller(last, here, true);
        return;
    }
    uintptr_t stack[2048];
    const size_t words = peek(stack, ending->sp, sizeof stack) / sizeof *stack;
    for (size_t i = 0; i < words && last->count < COUNT_OF(last->callers); i++) {
        const IccPlace place = locate(code_address(stack[i] - 1));
        if (is_call(place))
            add_caller(last, place, false);
    }
}

static int64_t returns_to(const IccUnit *unit, uint32_t block, const int64_t *flows)
{
    int64_t returns = 0;
    for (uint32_t arc = icc_table_size(unit, ICC_BLOCKS); arc < icc_arc_count(unit); arc++) {
        const IccEdge edge = icc_arc(unit, arc);
        if (edge.kind == ICC_EDGE_RESUME && edge.to == ICC_BLOCK_START(block))
            returns += flows[arc];
    }
    return returns;
}

void confirm_callers(LastFunction *last, const IccPlan *plan, const int64_t *flows)
{
    for (size_t i = 0; i < last->count && !last->callers[i].is_confirmed; i++) {
        Caller *caller = &last->callers[i];
        if (caller->plan == plan &&
            flows[caller->block] > returns_to(icc_plan_unit(plan), caller->block + 1, flows)) {
            caller->is_confirmed = true;
            return;
        }
    }
}

const char *last_function_label(const LastFunction *last)
{
    for (size_t i = 0; i < last->count; i++)
        if (last->callers[i].is_confirmed) {
            const IccUnit *unit = icc_plan_unit(last->callers[i].plan);
            const IccFunction *functions = icc_table(unit, ICC_FUNCTIONS);
            return icc_string(unit,
                              functions[icc_function_of_block(unit, last->callers[i].block)].label);
        }
    return NULL;
}
