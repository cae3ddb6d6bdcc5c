/* A text file of counts that people keep in git, and edit. See docs/report-compare.md. */
#ifndef ICC_REPORT_VIEWS_DIFF_BASELINE_H
#define ICC_REPORT_VIEWS_DIFF_BASELINE_H

#include "report/views/diff/gate.h"

typedef struct {
    char *
        subject; /* "total", "region NAME" or "function NAME"; null for a comment or a blank line */
    int64_t count;
    Limit limit; /* its text is null if the line has none */
    char *rest;  /* what follows the count, or else the whole line */
} BaselineLine;

typedef struct {
    VEC(BaselineLine) lines;
    bool ends_lines_with_return;
} Baseline;

/* Ends the program at a bad line. A missing file is empty if `may_be_missing`. */
Baseline read_baseline(const char *path, bool may_be_missing);

/* Unless it has that subject already, adds a line in its sorted place. */
void add_to_baseline(Baseline *baseline, const char *subject);

/* Replaces the file whole, or not at all. Lines with a negative count are left out. */
void write_baseline(const Baseline *baseline, const char *path);

void baseline_free(const Baseline *baseline);

#endif
