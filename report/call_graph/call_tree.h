/* A call graph cut open into a tree. Each function's callees appear once, under its heaviest call,
 * so there are no more rows than pairs and functions. */
#ifndef ICC_REPORT_CALL_GRAPH_CALL_TREE_H
#define ICC_REPORT_CALL_GRAPH_CALL_TREE_H

#include "report/call_graph/graph.h"

typedef struct {
    uint32_t parent; /* an earlier row, or NO_INDEX */
    uint32_t routine;
    int64_t inclusive, calls;
    bool is_expanded; /* the function's callees are under this row */
} TreeRow;

/* Of the rows whose parent is already there, the heaviest comes next. So any first part of the list
 * is a tree too. */
typedef VEC(TreeRow) CallTree;

/* Starts from the routines that `roots` marks, or if that is null, from those that no shown routine
 * calls. */
CallTree call_tree_of(const CallGraph *graph, const bool *roots);

#endif
