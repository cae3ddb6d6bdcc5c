/* Narrows a model to what the filters select, so that no view needs to know of them. */
#ifndef ICC_REPORT_LOAD_FILTER_H
#define ICC_REPORT_LOAD_FILTER_H

#include "report/base/options.h"
#include "report/model/model.h"

/* Drops the counts of other threads, and sets `used` for each glob that selects any thread. */
void filter_threads(Profile *profile, const Words *globs, bool *used);

/* Zeroes the counts of all other code. Ends the program if a glob matches nothing. */
void filter_code(Model *model, const Filters *filters);

#endif
