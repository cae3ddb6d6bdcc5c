/* Judges a comparison against --fail-above, and lists all that a reader must not miss. */
#ifndef ICC_REPORT_VIEWS_DIFF_GATE_H
#define ICC_REPORT_VIEWS_DIFF_GATE_H

#include "report/views/diff/comparison.h"

typedef struct {
    const char *text; /* as the user wrote it, or null for none */
    bool is_relative;
    int64_t amount; /* instructions, or millionths of a percent */
} Limit;

typedef struct {
    Limit limit; /* without one, there is no gate */
    bool per_function, names_functions, allows_inexact, allows_other_run, gates_external;
    const char *region; /* a glob, if the gate is on regions */
} Gate;

/* From good to bad. Each is also the exit status. */
typedef enum {
    VERDICT_PASS,
    VERDICT_REGRESSION,
    VERDICT_ERROR,
} Verdict;

typedef struct {
    Verdict verdict;      /* VERDICT_PASS is a warning */
    const char *function; /* in the comparison; null for the whole */
    char *message;
} Finding;

typedef struct {
    Verdict verdict; /* the worst finding's */
    VEC(Finding) findings;
} Judgement;

/* Keeps `text`. False if it is neither a share nor a count. */
bool parse_limit(const char *text, Limit *limit);
bool exceeds_limit(Limit limit, int64_t before, int64_t after);

/* These end the program if the options make no sense. */
Limit limit_from_option(const char *text);
Gate gate_from_options(const ViewOptions *options);

Judgement judge(const Gate *gate, const Comparison *comparison);

/* Whether a run is fit to be held against a baseline. */
Judgement judge_alone(const Gate *gate, const Model *model);
void judgement_free(const Judgement *judgement);

#endif
