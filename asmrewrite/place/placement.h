/* Chooses the arcs that get a counter. Flow is conserved, so the arcs of a spanning tree follow
 * from all the others (Knuth and Stevenson, 1973); the tree takes the dearest ones to count. */
#ifndef ICC_ASMREWRITE_PLACE_PLACEMENT_H
#define ICC_ASMREWRITE_PLACE_PLACEMENT_H

#include "asmrewrite/place/induction.h"

typedef struct {
    uint32_t counter;    /* in its unit, or NO_INDEX */
    uint32_t spot;       /* the instruction that the increment comes before */
    uint32_t step;       /* of its loop, or NO_INDEX. The block that holds it has no increment. */
    uint32_t entry;      /* as in IccInduction, if it holds `step` */
    bool starts_at_zero; /* its loop's variable does */
} BlockCounter;

/* An arc of the tree, and its end that is further from the root. */
typedef struct {
    uint32_t arc, node;
} Derived;

typedef struct {
    uint32_t *of_edge;    /* each edge's counter, or NO_INDEX */
    Indexes counted;      /* each counter's arc */
    VEC(Derived) derived; /* from the leaves inward */
    uint32_t word_count;  /* its counters, and the words for IccInduction.entry */
} UnitCounters;

typedef struct {
    const BlockCounter *blocks;
    const UnitCounters *units;
} Placement;

/* Whether the way between two blocks leaves or enters a loop with some code. */
static inline bool has_loop_code(const BlockCounter *from, const BlockCounter *to, Room room)
{
    return from->step != to->step &&
           (from->step != NO_INDEX || !to->starts_at_zero || room.beside_steps);
}

/* Fills `placement`. False if some path has no room for a counter. */
bool place_counters(const Program *program, const RegisterSet *live, const Estimate *estimates,
                    const Variable *variables, Placement *placement);

/* Without what the optional modes add. */
IccInduction induction_of(const Program *program, const Placement *placement, uint32_t step);

#endif
