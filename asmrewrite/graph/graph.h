/* Graphs and disjoint sets over small numbers. */
#ifndef ICC_ASMREWRITE_GRAPH_GRAPH_H
#define ICC_ASMREWRITE_GRAPH_GRAPH_H

#include "support/memory.h"

#include <stdbool.h>

typedef VEC(uint32_t) Indexes;

typedef struct {
    uint32_t from, to;
} Link;

typedef VEC(Link) Links;

/* The neighbours of node n are at[first[n]] up to at[first[n + 1]]. */
typedef struct {
    uint32_t *first, *at;
} Neighbours;

Neighbours successors_in(const Links *links, uint32_t node_count);
Neighbours predecessors_in(const Links *links, uint32_t node_count);
void neighbours_free(const Neighbours *neighbours);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_NEIGHBOUR(other, neighbours, node)                              \
    for (const uint32_t *other = (neighbours).at + (neighbours).first[node]; \
         other < (neighbours).at + (neighbours).first[(node) + 1]; other++)
/* NOLINTEND(bugprone-macro-parentheses) */

uint32_t *new_sets(uint32_t count);
uint32_t find_set(uint32_t *sets, uint32_t member);
/* The leader of `into` leads the union. False if they were one set already. */
bool join_sets(uint32_t *sets, uint32_t into, uint32_t member);

#endif
