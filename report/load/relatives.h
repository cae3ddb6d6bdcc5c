/* Looks beside the files that were named for processes that belong with them. */
#ifndef ICC_REPORT_LOAD_RELATIVES_H
#define ICC_REPORT_LOAD_RELATIVES_H

#include "report/model/census.h"

typedef struct {
    const char *path;
    uint64_t family[2]; /* zeros in a merged profile */
} NamedFile;

typedef VEC(NamedFile) NamedFiles;

/* Adds an absentee to `census`, and its record to `out`, for each that the sum does not hold: a
 * file NAME.PID[.N] of NAME's family, or the child of a process in the sum. */
void find_relatives(const NamedFiles *files, Census *census, Buffer *out);

/* The length of `name` without its ICC_PROFILE_SUFFIX, if any. */
size_t stem_length(const char *name);

/* The length of `text` without a last ".NUMBER". Its whole length if it has none. */
size_t length_before_number(Text text);

#endif
