#include "asmrewrite/graph/graph.h"

#include <stdlib.h>

static Neighbours neighbours_in(const Links *links, uint32_t node_count, bool backwards)
{
    const Neighbours result = {NEW(uint32_t, (size_t)node_count + 2), NEW(uint32_t, links->count)};
    VEC_EACH(link, *links)
        result.first[(backwards ? link->to : link->from) + 2]++;
    for (uint32_t i = 2; i < node_count + 2; i++)
        result.first[i] += result.first[i - 1];
    VEC_EACH(link, *links)
        result.at[result.first[(backwards ? link->to : link->from) + 1]++] =
            backwards ? link->from : link->to;
    return result;
}

Neighbours successors_in(const Links *links, uint32_t node_count)
{
    return neighbours_in(links, node_count, false);
}

Neighbours predecessors_in(const Links *links, uint32_t node_count)
{
    return neighbours_in(links, node_count, true);
}

void neighbours_free(const Neighbours *neighbours)
{
    free(neighbours->first);
    free(neighbours->at);
}

uint32_t *new_sets(uint32_t count)
{
    uint32_t *sets = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sets[i] = i;
    return sets;
}

uint32_t find_set(uint32_t *sets, uint32_t member)
{
    for (; sets[member] != member; member = sets[member])
        sets[member] = sets[sets[member]];
    return member;
}

bool join_sets(uint32_t *sets, uint32_t into, uint32_t member)
{
    into = find_set(sets, into);
    member = find_set(sets, member);
    sets[member] = into;
    return into != member;
}
