/* Narrows a model to what the filters select, so that no view needs to know of them. */
#ifndef ICC_REPORT_LOAD_FILTER_H
#define ICC_REPORT_LOAD_FILTER_H

#include "report/base/options.h"
#include "report/model/model.h"

/* Whether `text` is `glob`, or matches it. */
bool matches(const char *glob, const char *text);

/* A glob may also match the end of a path, from any folder on. */
bool matches_path(const char *glob, const char *path);

/* By symbol, or by demangled name with or without parameters. */
bool matches_routine(const char *glob, const Routine *routine);

/* Drops the counts of other threads, and sets `used` for each glob that selects any thread. */
void filter_threads(Profile *profile, const Words *globs, bool *used);

/* Zeroes the counts of all other code. Ends the program if a glob matches nothing. */
void filter_code(Model *model, const Filters *filters);

/* Before filter_code(): ends the program if a --function never ran under its name, and notes on
 * standard error how much of it ran under other names. */
void check_function_filters(const Model *model, const Filters *filters);

/* Ends the program, with what is known of a function that `glob` does not find. */
_Noreturn void fail_on_missing_function(const Model *model, const char *glob);

#endif
