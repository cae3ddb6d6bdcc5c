#include "runtime/results/last_function.h"

static void add_caller(LastFunction *last, IccPlace place, int64_t open_calls)
{
    const uint32_t block = (place.node - 1) / 2;
    last->callers[last->count++] = (Caller){place.plan, block, open_calls};
    last->blocks |= (uint64_t)1 << block % 64;
}

void find_callers(LastFunction *last, const Ending *ending)
{
    const IccPlace here = locate(code_address(ending->pc));
    if (here.plan && icc_is_block_node(here.plan, here.node)) {
        add_caller(last, here, 1);
        last->blocks = 0; /* it needs no flows to confirm it */
        return;
    }
    uintptr_t stack[2048];
    const size_t words = peek(stack, ending->sp, sizeof stack) / sizeof *stack;
    for (size_t i = 0; i < words && last->count < COUNT_OF(last->callers); i++) {
        const IccPlace place = locate(code_address(stack[i] - 1));
        if (place.is_call)
            add_caller(last, place, 0);
    }
}

void confirm_callers(LastFunction *last, const IccPlan *plan, const IccArc *arc, int64_t flow)
{
    const bool is_return = arc->ends.kind == ICC_EDGE_RESUME;
    const uint32_t block = (arc->ends.to - 1) / 2 - is_return;
    if (!(arc->is_block || is_return) || !(last->blocks >> block % 64 & 1))
        return;
    for (size_t i = 0; i < last->count; i++)
        if (last->callers[i].plan == plan && last->callers[i].block == block)
            last->callers[i].open_calls += is_return ? -flow : flow;
}

const char *last_function_label(const LastFunction *last)
{
    for (size_t i = 0; i < last->count; i++)
        if (last->callers[i].open_calls > 0)
            return icc_function_of_block(last->callers[i].plan, last->callers[i].block).label;
    return NULL;
}
