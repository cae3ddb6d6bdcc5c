#include "report/call_graph/graph.h"

#include "report/base/sort.h"

const char *why_no_call_graph(const Model *model)
{
    return model->call_records.processes_lost
               ? "a process writes its call graph only at a snapshot or at an end that it sees, "
                 "and a live file holds none"
               : NULL;
}

void note_partial_call_graph(Model *model)
{
    const int64_t with = model->call_records.processes_with;
    const int64_t without = model->call_records.processes_without;
    if (!with || !without)
        return;
    const char *why = why_no_call_graph(model);
    char *reason = format_string("the call graph covers only %jd of %jd profiles: %s",
                                 (intmax_t)with, (intmax_t)(with + without),
                                 why ? why : "build every program with --icc-callgraph");
    note_inexact(model, "", reason);
    free(reason);
}

static uint32_t routine_of(const Model *model, IccFunctionId id)
{
    return id.unit == ICC_NO_UNIT ? NO_INDEX : model->units.at[id.unit].routines[id.function];
}

static bool is_any_selected(const Unit *unit, uint32_t function)
{
    const InstructionRange range = instructions_of(unit, function);
    return memchr(unit->is_hidden + range.first, false, range.end - range.first);
}

static void add_own_counts(CallGraph *graph, const Unit *unit)
{
    for (uint32_t f = 0; f < icc_table_size(unit->code, ICC_FUNCTIONS); f++) {
        CallNode *node = &graph->nodes.at[unit->routines[f]];
        const InstructionRange range = instructions_of(unit, f);
        for (uint32_t i = range.first; i < range.end; i++)
            node->own += unit->hits[i];
        node->calls += unit->calls[f];
    }
}

/* A routine may lie in several modules, and --module select only one of them. If only its cold part
 * is selected, the function that owns the records is not. */
static bool is_selected(const CallGraph *graph, const Model *model, IccFunctionId id)
{
    if (id.unit == ICC_NO_UNIT)
        return false;
    const Unit *unit = &model->units.at[id.unit];
    return !unit->is_in_hidden_module &&
           (graph->nodes.at[unit->routines[id.function]].own || is_any_selected(unit, id.function));
}

static void add_nodes(CallGraph *graph, const Model *model)
{
    VEC_EACH(routine, model->routines)
        VEC_PUSH(graph->nodes, (CallNode){.routine = routine});
    VEC_EACH(unit, model->units)
        add_own_counts(graph, unit);
    VEC_EACH(sum, model->call_records.inclusives.list) {
        if (!is_selected(graph, model, (*sum)->callee))
            continue;
        CallNode *node = &graph->nodes.at[routine_of(model, (*sum)->callee)];
        node->has_record = true;
        node->inclusive += (*sum)->instructions;
    }
    VEC_EACH(node, graph->nodes) {
        node->inclusive = node->has_record ? node->inclusive : node->own;
        node->is_shown = node->own || node->calls || node->inclusive;
    }
}

static int by_ends(const void *left, const void *right)
{
    const CallPair *a = left, *b = right;
    return a->caller != b->caller ? compare_numbers(a->caller, b->caller)
                                  : compare_numbers(a->callee, b->callee);
}

static int by_weight(const void *left, const void *right)
{
    const CallPair *a = left, *b = right;
    return a->inclusive != b->inclusive ? compare_numbers(b->inclusive, a->inclusive)
                                        : by_ends(a, b);
}

static void add_pairs(CallGraph *graph, const Model *model)
{
    VEC(CallPair) parts = {0};
    VEC_EACH(sum, model->call_records.pairs.list) {
        const IccPairRecord *pair = *sum;
        if (is_selected(graph, model, pair->caller) || is_selected(graph, model, pair->callee))
            VEC_PUSH(parts,
                     (CallPair){routine_of(model, pair->caller), routine_of(model, pair->callee),
                                pair->calls, pair->instructions});
    }
    VEC_SORT(parts, by_ends);
    VEC_EACH(part, parts) {
        if (!graph->pairs.count || by_ends(&VEC_LAST(graph->pairs), part))
            VEC_PUSH(graph->pairs, (CallPair){part->caller, part->callee, 0, 0});
        VEC_LAST(graph->pairs).calls += part->calls;
        VEC_LAST(graph->pairs).inclusive += part->inclusive;
    }
    free(parts.at);
    VEC_SORT(graph->pairs, by_weight);
}

CallGraph call_graph_of(const Model *model)
{
    CallGraph graph = {0};
    VEC_RESERVE(graph.nodes, model->routines.count);
    add_nodes(&graph, model);
    add_pairs(&graph, model);
    VEC_EACH(pair, graph.pairs) {
        VEC_PUSH(graph.nodes.at[pair->callee].callers, pair);
        if (pair->caller != NO_INDEX)
            VEC_PUSH(graph.nodes.at[pair->caller].callees, pair);
    }
    return graph;
}

void call_graph_free(const CallGraph *graph)
{
    VEC_EACH(node, graph->nodes) {
        free((void *)node->callers.at);
        free((void *)node->callees.at);
    }
    free(graph->nodes.at);
    free(graph->pairs.at);
}
