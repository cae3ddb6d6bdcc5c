/* Tarjan's method: innermost loops first, each collapsed into its header. A second way into a
 * loop is ignored, which costs only the quality of an estimate. */
#include "asmrewrite/graph/loops.h"

#include "support/names.h"

#include <stdlib.h>

static Indexes search(Loops *loops, const Neighbours *successors, uint32_t root)
{
    Indexes preorder = {0};
    Links path = {0}; /* a node, and the position of its next successor */
    uint32_t clock = 0;
    for (uint32_t node = root;;) {
        if (!loops->nodes[node].entered) {
            loops->nodes[node].entered = ++clock;
            VEC_PUSH(preorder, node);
            VEC_PUSH(path, (Link){node, successors->first[node]});
        }
        while (path.count && VEC_LAST(path).to == successors->first[VEC_LAST(path).from + 1]) {
            const uint32_t done = path.at[--path.count].from;
            loops->nodes[done].left = ++clock;
            VEC_PUSH(loops->postorder, done);
        }
        if (!path.count)
            break;
        node = successors->at[VEC_LAST(path).to++];
    }
    free(path.at);
    return preorder;
}

static void collapse_loop(Loops *loops, const Neighbours *predecessors, uint32_t *sets,
                          uint32_t header, Indexes *work)
{
    VEC_PUSH(*work, header);
    while (work->count) {
        const uint32_t node = work->at[--work->count];
        EACH_NEIGHBOUR(predecessor, *predecessors, node) {
            if (!is_back_edge(loops, *predecessor, header))
                continue;
            loops->nodes[header].is_header = true;
            const uint32_t member = find_set(sets, *predecessor);
            if (!join_sets(sets, header, member))
                continue;
            loops->nodes[member].header = header;
            VEC_PUSH(*work, member);
        }
    }
}

Loops find_loops(const Links *links, const Neighbours *successors, uint32_t node_count,
                 uint32_t root)
{
    Loops loops = {.nodes = NEW(LoopNode, node_count)};
    for (uint32_t i = 0; i < node_count; i++)
        loops.nodes[i].header = NO_INDEX;
    const Indexes preorder = search(&loops, successors, root);
    const Neighbours predecessors = predecessors_in(links, node_count);
    uint32_t *sets = new_sets(node_count);
    Indexes work = {0};
    for (uint32_t i = preorder.count; i-- > 0;)
        collapse_loop(&loops, &predecessors, sets, preorder.at[i], &work);
    VEC_EACH(index, preorder) {
        LoopNode *node = &loops.nodes[*index];
        node->depth =
            node->is_header + (node->header == NO_INDEX ? 0 : loops.nodes[node->header].depth);
    }
    free(work.at);
    free(sets);
    free(preorder.at);
    neighbours_free(&predecessors);
    return loops;
}

void loops_free(const Loops *loops)
{
    free(loops->nodes);
    free(loops->postorder.at);
}
