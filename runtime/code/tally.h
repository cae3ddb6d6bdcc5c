/* Sums solved units, over all threads, into what the summary shows. */
#ifndef ICC_RUNTIME_TALLY_H
#define ICC_RUNTIME_TALLY_H

#include "runtime/code/locate.h"
#include "runtime/system/arena.h"

typedef struct {
    const char *name; /* of callees only: the symbol */
    const char *label;
    int64_t instructions, calls;
    bool is_unbalanced; /* some flow in it came out negative */
} Count;

typedef struct {
    int64_t total;
    uint64_t thread_count;
    Count *functions; /* one for each function of each unit, in order */
    size_t function_count;
    Count *callees; /* a hash table; an empty entry has no name */
    size_t callee_capacity;
} Tally;

bool start_tally(Tally *tally, Arena *arena);

/* `functions` is the unit's part of the tally's. */
void tally_unit(Tally *tally, Count *functions, const Module *module, const IccUnit *unit,
                const IccSolution *solution);

/* The instructions alone. */
int64_t unit_total(const Module *module, const IccUnit *unit, const IccSolution *solution);

/* Leaves calls only on the callees that no unit defines. */
void drop_counted_callees(Tally *tally);

typedef void ReasonVisitor(void *context, const char *function, const char *reason);

/* Why the run is inexact, apart from uncounted functions. `function` may be "". */
void visit_reasons(const Tally *tally, ReasonVisitor *visit, void *context);
void visit_uncounted_functions(ReasonVisitor *visit, void *context);

#endif
