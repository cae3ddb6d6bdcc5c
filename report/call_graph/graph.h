/* The call graph between the routines of a finished model. The filters on code select routines,
 * but cannot divide what ran under one: inclusive counts stay whole, parts of Model.whole. */
#ifndef ICC_REPORT_CALL_GRAPH_GRAPH_H
#define ICC_REPORT_CALL_GRAPH_GRAPH_H

#include "report/model/model.h"

#define NO_CALLER_TITLE "(no caller)"

typedef struct {
    uint32_t caller, callee; /* routines; the caller may be NO_INDEX */
    int64_t calls, inclusive;
} CallPair;

typedef VEC(const CallPair *) CallPairs;

typedef struct {
    const Routine *routine;
    bool is_shown;      /* it ran or was active, and the filters select some of it */
    bool has_record;    /* if not, `inclusive` is only its own count */
    int64_t own, calls; /* as in the view of functions */
    int64_t inclusive;
    CallPairs callers, callees;
} CallNode;

/* Every list of pairs has the heaviest first. */
typedef struct {
    VEC(CallNode) nodes; /* for each routine */
    VEC(CallPair) pairs; /* of which the filters select either end */
} CallGraph;

static inline bool has_call_graph(const Model *model)
{
    return model->call_records.processes_with;
}

/* Makes the model inexact if only some of its profiles hold a call graph. Other counts are none
 * the worse for that, so it is left to the views that show one. */
void note_partial_call_graph(Model *model);

/* Null, unless some process lacks one although it was built for it. */
const char *why_no_call_graph(const Model *model);

CallGraph call_graph_of(const Model *model);
void call_graph_free(const CallGraph *graph);

#endif
