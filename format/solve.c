#include "format/solve.h"

#include <string.h>

typedef struct {
    /* The flow in less the flow out, of the node and the subtrees that it has taken in. Damaged
     * counters may wrap around. */
    uint64_t surplus;
    uint32_t next; /* in Forest.first's list; 0 if it is not there */
    uint32_t arc[ICC_ARC_SHARED_ONLY + 1];
} Node;

#define END_OF_LIST UINT32_MAX

/* Nodes are unpacked a page at a time, when first touched. */
typedef struct {
    const IccPlan *plan;
    IccRows rows;
    Node *nodes;
    bool *is_unpacked;
    uint32_t first; /* of the touched nodes and their ancestors, each before its parent */
} Forest;

static size_t pages_for(uint32_t node_count)
{
    return node_count / ICC_PAGE_ROWS + 1;
}

size_t icc_workspace_size(uint32_t node_count)
{
    return pages_for(node_count) * (ICC_PAGE_ROWS * sizeof(Node) + sizeof(bool));
}

static Forest open_forest(const IccPlan *plan, void *workspace)
{
    const size_t pages = pages_for(plan->node_count);
    bool *is_unpacked = (bool *)((Node *)workspace + pages * ICC_PAGE_ROWS);
    memset(is_unpacked, false, pages);
    return (Forest){plan, icc_plan_rows(plan, ICC_PLAN_TREE), workspace, is_unpacked, END_OF_LIST};
}

static void unpack_page(Forest *forest, uint32_t page)
{
    for (uint32_t i = page * ICC_PAGE_ROWS; i < (page + 1) * ICC_PAGE_ROWS; i++) {
        const uint32_t *row = icc_row(&forest->rows, i);
        forest->nodes[i] =
            (Node){.arc = {row[ICC_ARC_WAY], row[ICC_ARC_SPAN], row[ICC_ARC_SHARED_ONLY]}};
    }
    forest->is_unpacked[page] = true;
}

static inline Node *node_at(Forest *forest, uint32_t index)
{
    if (!forest->is_unpacked[index / ICC_PAGE_ROWS])
        unpack_page(forest, index / ICC_PAGE_ROWS);
    return &forest->nodes[index];
}

static bool is_root(const Node *node)
{
    return node->arc[ICC_ARC_WAY] == ICC_WAY_NONE;
}

static inline IccArc arc_above(const Forest *forest, uint32_t index)
{
    return icc_arc_at(forest->plan->counter_count + index, index, forest->nodes[index].arc);
}

static inline uint32_t parent_of(const Forest *forest, uint32_t index)
{
    const IccEdge ends = arc_above(forest, index).ends;
    return ends.from ^ ends.to ^ index;
}

/* Puts the node, and its ancestors that are not yet listed, at the front of the list. */
static Node *touch(Forest *forest, uint32_t index)
{
    const uint32_t earlier = forest->first;
    uint32_t *link = &forest->first, at = index;
    for (Node *node; !(node = node_at(forest, at))->next && !is_root(node);
         at = parent_of(forest, at)) {
        *link = at;
        link = &node->next;
        *link = earlier;
    }
    return &forest->nodes[index];
}

static void add_stop(Forest *forest, IccStopRecord stop, const IccVisitor *visitor)
{
    const IccPlan *plan = forest->plan;
    touch(forest, stop.node)->surplus -= (uint64_t)stop.count;
    if (!icc_is_block_node(plan, stop.node) || !stop.count)
        return;
    const uint32_t block = (stop.node - 1) / 2;
    const IccSpan span = icc_instructions_of_block(plan, block);
    const uint32_t next = stop.instruction < span.first ? span.first
                          : stop.instruction > span.end ? span.end
                                                        : stop.instruction;
    const IccCorrection fix = stop.node == ICC_BLOCK_START(block)
                                  ? (IccCorrection){span.first, next - span.first, stop.count}
                                  : (IccCorrection){next, span.end - next, -stop.count};
    IccArc part = icc_arc_at(0, stop.node, (const uint32_t[]){ICC_WAY_BLOCK, 0, 0});
    IccRows rows = icc_plan_rows(plan, ICC_PLAN_INSTRUCTIONS);
    for (; part.instructions < fix.instruction_count; part.instructions++) {
        const uint32_t *row = icc_row(&rows, fix.first_instruction + part.instructions);
        part.shared_only += (row[ICC_INSTRUCTION_FLAGS] & ICC_INSTRUCTION_SHARED_ONLY) != 0;
    }
    if (part.instructions)
        visitor->correct(visitor->context, &part, fix);
}

bool icc_has_run(const IccPlan *plan, const IccEvidence *evidence)
{
    for (uint32_t i = 0; evidence->counters && i < plan->counter_count; i++)
        if (evidence->counters[i])
            return true;
    for (size_t i = 0; i < evidence->stop_count; i++)
        if (evidence->stops[i].plan == plan)
            return true;
    return false;
}

/* A signal handler that the runtime did not follow may have run the same loop, and spoilt the sum.
 */
int64_t icc_trips_in(uint64_t counter, int32_t step, int64_t most_trips)
{
    const int64_t distance = (int64_t)counter;
    const bool is_sound = distance != INT64_MIN && distance % step == 0 && distance / step >= 0 &&
                          distance / step <= most_trips;
    return is_sound ? distance / step : -1;
}

static void add_counted_flows(Forest *forest, const IccEvidence *evidence,
                              const IccVisitor *visitor)
{
    IccRows rows = icc_plan_rows(forest->plan, ICC_PLAN_COUNTED);
    const uint64_t *counters = evidence->counters;
    for (uint32_t i = 0, count = rows.count; i < count; i++) {
        if (!counters[i])
            continue;
        const uint32_t *row = icc_row(&rows, i);
        const int32_t step = (int32_t)row[ICC_ARC_STEP];
        const int64_t flow =
            step ? icc_trips_in(counters[i], step, evidence->most_trips) : (int64_t)counters[i];
        const IccArc arc = icc_arc_at(i, row[ICC_ARC_NODE], row);
        touch(forest, arc.ends.from)->surplus -= (uint64_t)flow;
        touch(forest, arc.ends.to)->surplus += (uint64_t)flow;
        visitor->add_flow(visitor->context, &arc, flow);
    }
}

/* What a subtree has left over can only go through the arc above it. */
static void add_derived_flows(Forest *forest, const IccVisitor *visitor)
{
    Node *nodes = forest->nodes;
    for (uint32_t i = forest->first; i != END_OF_LIST; i = nodes[i].next)
        nodes[parent_of(forest, i)].surplus += nodes[i].surplus;
    for (uint32_t page = 0; page < pages_for(forest->plan->node_count); page++) {
        if (!forest->is_unpacked[page])
            continue;
        for (uint32_t i = page * ICC_PAGE_ROWS; i < (page + 1) * ICC_PAGE_ROWS; i++) {
            if (!nodes[i].surplus || is_root(&nodes[i]))
                continue;
            const IccArc arc = arc_above(forest, i);
            visitor->add_flow(visitor->context, &arc,
                              (int64_t)(arc.ends.from == i ? nodes[i].surplus : -nodes[i].surplus));
        }
    }
}

void icc_solve(const IccPlan *plan, const IccEvidence *evidence, void *workspace,
               const IccVisitor *visitor)
{
    Forest forest = open_forest(plan, workspace);
    for (size_t i = 0; i < evidence->stop_count; i++)
        if (evidence->stops[i].plan == plan)
            add_stop(&forest, evidence->stops[i].at, visitor);
    if (evidence->counters)
        add_counted_flows(&forest, evidence, visitor);
    add_derived_flows(&forest, visitor);
}

static void reverse_list(Forest *forest)
{
    uint32_t reversed = END_OF_LIST;
    while (forest->first != END_OF_LIST) {
        const uint32_t index = forest->first;
        forest->first = forest->nodes[index].next;
        forest->nodes[index].next = reversed;
        reversed = index;
    }
    forest->first = reversed;
}

/* Here a node's `surplus` is the instructions on the way to it from its root. */
void icc_weigh(const IccPlan *plan, bool in_executable, void *workspace, int32_t *weights)
{
    Forest forest = open_forest(plan, workspace);
    Node *nodes = forest.nodes;
    for (uint32_t i = 0; i < plan->node_count; i++)
        touch(&forest, i);
    reverse_list(&forest);
    for (uint32_t i = forest.first; i != END_OF_LIST; i = nodes[i].next) {
        const IccArc arc = arc_above(&forest, i);
        const uint64_t own = (uint64_t)icc_instructions_on(&arc, in_executable);
        nodes[i].surplus = nodes[parent_of(&forest, i)].surplus + (arc.ends.to == i ? own : -own);
    }
    IccRows rows = icc_plan_rows(plan, ICC_PLAN_COUNTED);
    for (uint32_t i = 0; i < rows.count; i++) {
        const uint32_t *row = icc_row(&rows, i);
        const IccArc arc = icc_arc_at(i, row[ICC_ARC_NODE], row);
        weights[i] = (int32_t)((uint64_t)icc_instructions_on(&arc, in_executable) +
                               nodes[arc.ends.from].surplus - nodes[arc.ends.to].surplus);
    }
}
