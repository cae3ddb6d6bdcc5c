/* All that the view of functions knows of the call graph. */
#ifndef ICC_REPORT_VIEWS_CALL_GRAPH_INCLUSIVE_COLUMN_H
#define ICC_REPORT_VIEWS_CALL_GRAPH_INCLUSIVE_COLUMN_H

#include "report/base/options.h"
#include "report/model/model.h"

bool shows_inclusive(const Model *model);

/* A new array with a count for each routine. Ends the program if --sort names this column and it
 * is not shown. */
int64_t *inclusive_counts(const Model *model, const ViewOptions *options);

/* Says why the column is missing or incomplete, if the build was meant to have it. */
void print_inclusive_notes(const Model *model, const ViewOptions *options);

#endif
