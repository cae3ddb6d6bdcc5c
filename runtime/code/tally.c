#include "runtime/code/tally.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"

bool start_tally(Tally *tally, Arena *arena)
{
    *tally = (Tally){.callee_capacity = 1};
    EACH_MODULE(module)
        EACH_PLAN(plan, module) {
            tally->function_count += icc_table_size(icc_plan_unit(plan), ICC_FUNCTIONS);
            tally->callee_capacity += icc_table_size(icc_plan_unit(plan), ICC_CALLS);
        }
    tally->callee_capacity += tally->callee_capacity / 4;
    tally->functions = allocate(arena, tally->function_count * sizeof(Count));
    tally->callees = allocate(arena, tally->callee_capacity * sizeof(Count));
    return tally->functions && tally->callees;
}

/* The entry with this name, or the empty one where it belongs. */
static Count *find_callee(const Tally *tally, const char *name)
{
    uint64_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3U;
    size_t index = hash % tally->callee_capacity;
    while (tally->callees[index].name && strcmp(tally->callees[index].name, name) != 0)
        index = (index + 1) % tally->callee_capacity;
    return &tally->callees[index];
}

static int64_t instructions_in(const Module *module, const IccUnit *unit, uint32_t first,
                               uint32_t count)
{
    const IccInstruction *instructions = icc_table(unit, ICC_INSTRUCTIONS);
    int64_t linked = count;
    for (uint32_t i = first; module->is_executable && i < first + count; i++)
        linked -= (instructions[i].flags & ICC_INSTRUCTION_SHARED_ONLY) != 0;
    return linked;
}

static Count *owner_of_block(Count *functions, const IccUnit *unit, uint32_t block)
{
    const uint32_t index = icc_function_of_block(unit, block);
    const IccFunction *function = (const IccFunction *)icc_table(unit, ICC_FUNCTIONS) + index;
    functions[index].label = icc_string(unit, function->label ? function->label : function->name);
    return &functions[index];
}

static void add_instructions(Tally *tally, Count *function, int64_t count)
{
    function->instructions += count;
    tally->total += count;
}

static bool is_block_node(const IccUnit *unit, uint32_t node)
{
    return node != ICC_OUTSIDE && node <= 2 * icc_table_size(unit, ICC_BLOCKS);
}

static void tally_arcs(Count *functions, const IccUnit *unit, const int64_t *flows)
{
    for (uint32_t arc = 0; arc < icc_arc_count(unit); arc++) {
        const IccEdge edge = icc_arc(unit, arc);
        if (flows[arc] == 0 || (flows[arc] > 0 && !edge.enters_function))
            continue;
        const uint32_t node = is_block_node(unit, edge.to) ? edge.to : edge.from;
        Count *function = owner_of_block(functions, unit, (node - 1) / 2);
        if (flows[arc] < 0)
            function->is_unbalanced = true;
        else
            function->calls += flows[arc];
    }
}

static void tally_calls(Tally *tally, const IccUnit *unit, const int64_t *flows)
{
    const IccCall *calls = icc_table(unit, ICC_CALLS);
    for (uint32_t i = 0; i < icc_table_size(unit, ICC_CALLS); i++) {
        const int64_t flow = flows[icc_table_size(unit, ICC_BLOCKS) + calls[i].edge];
        if (flow <= 0)
            continue;
        Count *callee = find_callee(tally, icc_string(unit, calls[i].name));
        callee->name = icc_string(unit, calls[i].name);
        callee->label = calls[i].label ? icc_string(unit, calls[i].label) : callee->name;
        callee->calls += flow;
    }
}

void tally_unit(Tally *tally, Count *functions, const Module *module, const IccUnit *unit,
                const IccSolution *solution)
{
    const IccBlock *blocks = icc_table(unit, ICC_BLOCKS);
    for (uint32_t i = 0; i < icc_table_size(unit, ICC_BLOCKS); i++)
        if (solution->flows[i])
            add_instructions(tally, owner_of_block(functions, unit, i),
                             solution->flows[i] * instructions_in(module, unit,
                                                                  blocks[i].first_instruction,
                                                                  blocks[i].instruction_count));
    for (uint32_t i = 0; i < solution->correction_count; i++) {
        const IccCorrection *correction = &solution->corrections[i];
        const uint32_t block = icc_block_of_instruction(unit, correction->first_instruction);
        add_instructions(tally, owner_of_block(functions, unit, block),
                         correction->change * instructions_in(module, unit,
                                                              correction->first_instruction,
                                                              correction->instruction_count));
    }
    tally_arcs(functions, unit, solution->flows);
    tally_calls(tally, unit, solution->flows);
}

int64_t unit_total(const Module *module, const IccUnit *unit, const IccSolution *solution)
{
    const IccBlock *blocks = icc_table(unit, ICC_BLOCKS);
    int64_t total = 0;
    for (uint32_t i = 0; i < icc_table_size(unit, ICC_BLOCKS); i++)
        if (solution->flows[i])
            total += solution->flows[i] * instructions_in(module, unit, blocks[i].first_instruction,
                                                          blocks[i].instruction_count);
    for (uint32_t i = 0; i < solution->correction_count; i++) {
        const IccCorrection *fix = &solution->corrections[i];
        total += fix->change *
                 instructions_in(module, unit, fix->first_instruction, fix->instruction_count);
    }
    return total;
}

void drop_counted_callees(Tally *tally)
{
    /* The linker removes these calls from executables. */
    find_callee(tally, "__tls_get_addr")->calls = 0;
    find_callee(tally, "__icc_request")->calls = 0; /* our own */
    EACH_MODULE(module)
        EACH_PLAN(plan, module) {
            const IccUnit *unit = icc_plan_unit(plan);
            const uint32_t *exports = icc_table(unit, ICC_EXPORTS);
            for (uint32_t i = 0; i < icc_table_size(unit, ICC_EXPORTS); i++) {
                Count *callee = find_callee(tally, icc_string(unit, exports[i]));
                if (callee->name)
                    callee->calls = 0;
            }
        }
}

void visit_reasons(const Tally *tally, ReasonVisitor *visit, void *context)
{
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (reason_text(reason))
            visit(context, "", reason_text(reason));
    for (size_t i = 0; i < tally->function_count; i++)
        if (tally->functions[i].is_unbalanced)
            visit(context, tally->functions[i].label,
                  "control entered or left it by a way that the runtime could not see");
}

void visit_uncounted_functions(ReasonVisitor *visit, void *context)
{
    EACH_MODULE(module)
        EACH_PLAN(plan, module) {
            const IccUnit *unit = icc_plan_unit(plan);
            const IccFunction *functions = icc_table(unit, ICC_FUNCTIONS);
            for (uint32_t i = 0; i < icc_table_size(unit, ICC_FUNCTIONS); i++)
                if (functions[i].uncounted)
                    visit(context, icc_string(unit, functions[i].label),
                          icc_string(unit, functions[i].uncounted));
        }
}
