/* The loops of a graph, and how they nest. */
#ifndef ICC_ASMREWRITE_GRAPH_LOOPS_H
#define ICC_ASMREWRITE_GRAPH_LOOPS_H

#include "asmrewrite/graph/graph.h"

typedef struct {
    uint32_t entered, left; /* when the depth-first search did; 0 if it never came */
    uint32_t header;        /* of the innermost loop around it, other than its own; or NO_INDEX */
    uint32_t depth;         /* how many loops it is in, its own included */
    bool is_header;
} LoopNode;

typedef struct {
    LoopNode *nodes;
    VEC(uint32_t) postorder; /* of the nodes that the root reaches */
} Loops;

Loops find_loops(const Links *links, const Neighbours *successors, uint32_t node_count,
                 uint32_t root);
void loops_free(const Loops *loops);

static inline bool is_back_edge(const Loops *loops, uint32_t from, uint32_t to)
{
    return loops->nodes[to].entered <= loops->nodes[from].entered &&
           loops->nodes[from].left <= loops->nodes[to].left;
}

#endif
