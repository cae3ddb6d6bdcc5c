/* Sums solved units, over all threads, into what the summary shows. */
#ifndef ICC_RUNTIME_TALLY_H
#define ICC_RUNTIME_TALLY_H

#include "runtime/code/locate.h"
#include "runtime/system/arena.h"
#include "runtime/system/name_tree.h"

typedef struct Count {
    struct Count *next; /* in the tally's list */
    const char *label;
    int64_t instructions, calls;
    uint32_t block_end; /* of a function */
    bool is_unbalanced; /* some flow in it came out negative */
    bool is_listed;
} Count;

typedef struct {
    Arena *arena;
    int64_t total;
    uint64_t thread_count;
    Count *all_functions; /* one for each function of each unit, in order; filled in if it ran */
    Count *functions, *callees; /* lists of those that have counts */
    Name *callees_by_name;
} Tally;

bool start_tally(Tally *tally, Arena *arena);

/* For one thread's run of one unit. */
typedef struct {
    Tally *tally;
    const IccPlan *plan;
    bool in_executable;
    Count *functions, *recent;
    IccRows calls;
} UnitTally;

/* `functions` is the unit's part of `all_functions`. */
UnitTally start_unit_tally(Tally *tally, Count *functions, const Module *module,
                           const IccPlan *plan);

/* As in IccVisitor. */
void tally_flow(UnitTally *unit, const IccArc *arc, int64_t flow);
void tally_correction(UnitTally *unit, const IccArc *arc, int64_t change);

/* Leaves calls only on the callees that no unit defines. */
void drop_counted_callees(Tally *tally);

typedef void ReasonVisitor(void *context, const char *function, const char *reason);

/* Why the run is inexact, apart from uncounted functions. `function` may be "". */
void visit_reasons(const Tally *tally, ReasonVisitor *visit, void *context);
void visit_uncounted_functions(ReasonVisitor *visit, void *context);

#endif
