/* What the views of the call graph share. `callers` and `tree` take "[FUNCTION] PROFILE...". */
#ifndef ICC_REPORT_VIEWS_CALL_GRAPH_CALL_ROWS_H
#define ICC_REPORT_VIEWS_CALL_GRAPH_CALL_ROWS_H

#include "report/call_graph/graph.h"
#include "report/output/table.h"
#include "report/output/view.h"

/* Loads the profiles and shows `view`, with FUNCTION in ViewOptions.subject. Ends the program if
 * they hold no call graph, or no such function. */
int run_call_view(const View *view, const ViewOptions *given);

/* Whether the node is shown, and matches FUNCTION if there is one. */
bool is_subject(const CallNode *node, const ViewOptions *options);

/* A function, with its own figures or those of one pair. */
typedef struct {
    const CallNode *node; /* null for no caller */
    int64_t inclusive, calls;
} CallRow;

static inline CallRow row_of(const CallNode *node)
{
    return (CallRow){node, node->inclusive, node->calls};
}

/* A sheet that serves only to sort such rows. */
Sheet call_sheet(void);
void call_sheet_add(Sheet *sheet, CallRow row);

/* The table of such rows. If it has a column for own counts, a null `own` leaves that empty. */
Table call_table(bool with_own);
void call_table_add(Table *table, const Model *model, CallRow row, const int64_t *own, Style style,
                    const char *text);
void call_table_add_rest(Table *table, uint32_t left_out);

/* The keys that name the function, then "calls" and "inclusive". */
json_t *call_row_to_json(CallRow row);

/* Both tell of the functions whose inclusive count is only their own. */
void print_unrecorded(const CallGraph *graph, const ViewOptions *options);
json_t *unrecorded_to_json(const CallGraph *graph, const ViewOptions *options);

#endif
