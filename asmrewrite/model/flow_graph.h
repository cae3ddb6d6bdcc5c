/* Blocks, the edges between them, and the units that they fall into: see format/unit.h. */
#ifndef ICC_ASMREWRITE_MODEL_FLOW_GRAPH_H
#define ICC_ASMREWRITE_MODEL_FLOW_GRAPH_H

#include "asmrewrite/graph/graph.h"
#include "format/unit.h"

typedef struct {
    uint32_t first_instruction, instruction_end;
    uint32_t function;
    uint32_t number;                /* in its unit */
    uint32_t first_number;          /* of its first instruction, in its unit */
    uint32_t next, taken;           /* the blocks that its last instruction falls and branches to */
    uint32_t next_edge, taken_edge; /* in its unit; `next_edge` is FALL, RESUME or LEAVE */
    bool entered_from_outside;      /* control arrives in ways that the graph does not show */
    bool checks_entry;              /* a thread that the runtime has not met may come in here */
} Block;

typedef struct {
    IccEdge way;
    uint32_t block; /* that it leaves; for ICC_EDGE_RESUME, the call's; for ARRIVE, its own */
} Edge;

typedef struct {
    Indexes sections;
    Indexes blocks;
    VEC(Edge) edges;
    uint32_t node_count, instruction_count;
} Unit;

static inline uint32_t length_of(const Block *block)
{
    return block->instruction_end - block->first_instruction;
}

/* The nodes of a unit's arc. */
static inline Link ends_of(const Unit *unit, uint32_t arc)
{
    if (arc < unit->blocks.count)
        return (Link){ICC_BLOCK_START(arc), ICC_BLOCK_END(arc)};
    const IccEdge *edge = &unit->edges.at[arc - unit->blocks.count].way;
    return (Link){edge->from, edge->to};
}

#endif
