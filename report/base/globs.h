/* Matching names and paths against the globs of a command line. */
#ifndef ICC_REPORT_BASE_GLOBS_H
#define ICC_REPORT_BASE_GLOBS_H

#include <stdbool.h>

/* Whether `text` is `glob`, or matches it. */
bool matches(const char *glob, const char *text);

/* A glob may also match the end of a path, from any folder on. */
bool matches_path(const char *glob, const char *path);

#endif
