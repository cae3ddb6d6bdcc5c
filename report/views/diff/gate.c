#include "report/views/diff/gate.h"

#include "report/base/display.h"

#include <bsd/stdlib.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>

#define STEPS_PER_PERCENT 1000000
#define MAX_PERCENT 1e9

/* Kept as an integer, so that growth of exactly the limit always passes. */
static bool parse_percent(const char *text, int64_t *steps)
{
    char *end;
    const double percent = strtod(text, &end);
    if (end == text || end != text + strspn(text, "0123456789.") || strcmp(end, "%") != 0 ||
        percent > MAX_PERCENT)
        return false;
    *steps = (int64_t)(percent * STEPS_PER_PERCENT + 0.5);
    return true;
}

bool parse_limit(const char *text, Limit *limit)
{
    const char *fault = NULL;
    limit->text = text;
    limit->is_relative = parse_percent(text, &limit->amount);
    if (!limit->is_relative)
        limit->amount = strtonum(text, 0, INT64_MAX, &fault);
    return !fault;
}

bool exceeds_limit(Limit limit, int64_t before, int64_t after)
{
    const int64_t change = change_between(before, after);
    return limit.is_relative
               ? (__int128_t)change * 100 * STEPS_PER_PERCENT > (__int128_t)limit.amount * before
               : change > limit.amount;
}

Limit limit_from_option(const char *text)
{
    Limit limit;
    if (!parse_limit(text, &limit))
        fatal("--fail-above needs a share such as 1.5%% or a count such as 1000, not '%s'", text);
    return limit;
}

Gate gate_from_options(const ViewOptions *options)
{
    Gate gate = {
        .limit.text = option_value(options, "fail-above"),
        .per_function = option_value(options, "per-function"),
        .names_functions = options->filters.functions.count,
        .allows_inexact = option_value(options, "allow-inexact"),
        .allows_other_run = option_value(options, "allow-other-run"),
        .gates_external = option_value(options, "external"),
        .region = option_value(options, "region"),
    };
    const Filters *filters = &options->filters;
    if (gate.region && !gate.limit.text)
        fatal("--region needs --fail-above");
    if (gate.region && (gate.per_function || filters->functions.count || filters->files.count ||
                        filters->modules.count))
        fatal("a region is counted whole: --region goes with no --per-function, and no filter but "
              "--thread");
    if (!gate.limit.text) {
        static const char *const dependents[] = {"per-function", "allow-inexact", "allow-other-run",
                                                 "external"};
        for (size_t i = 0; i < COUNT_OF(dependents); i++)
            if (option_value(options, dependents[i]))
                fatal("--%s needs --fail-above", dependents[i]);
        return gate;
    }
    gate.limit = limit_from_option(gate.limit.text);
    return gate;
}

/* Takes `message`. */
static void add_finding(Judgement *judgement, Verdict verdict, const char *function, char *message)
{
    VEC_PUSH(judgement->findings, (Finding){verdict, function, NULL});
    VEC_LAST(judgement->findings).message = message;
    judgement->verdict = verdict > judgement->verdict ? verdict : judgement->verdict;
}

static void check_exactness(Judgement *judgement, const Gate *gate, const Model *model,
                            const char *side)
{
    const Verdict verdict =
        gate->limit.text && !gate->allows_inexact ? VERDICT_ERROR : VERDICT_PASS;
    VEC_EACH(inexact, model->inexact)
        add_finding(judgement, verdict, *inexact->function ? inexact->function : NULL,
                    format_string("the %s profile is inexact: %s", side, inexact->reason));
}

static void check_growth(Judgement *judgement, const Gate *gate, const char *function,
                         int64_t before, int64_t after)
{
    if (!exceeds_limit(gate->limit, before, after))
        return;
    char *count = format_count(change_between(before, after)),
         *growth = format_growth(before, after);
    add_finding(judgement, VERDICT_REGRESSION, function,
                format_string("%sgrew by %s (%s), above the limit of %s",
                              function ? "" : "the total ", count, growth, gate->limit.text));
    free(count);
    free(growth);
}

/* What is inlined is counted in the caller, which --function may leave outside the gate. */
static void check_inlining(Judgement *judgement, const Gate *gate, const Pair *pair)
{
    if (!pair->counts[AFTER])
        add_finding(judgement, gate->names_functions ? VERDICT_ERROR : VERDICT_PASS, pair->title,
                    format_string("no longer runs: it was inlined, renamed or removed"));
    else if (gate->names_functions && pair->calls[AFTER] < pair->calls[BEFORE])
        add_finding(judgement, VERDICT_PASS, pair->title,
                    format_string("is called less often: some calls may have been inlined"));
}

static void check_region(Judgement *judgement, const Gate *gate, const Comparison *comparison,
                         const char *name)
{
    const IccRegionRecord before = region_figures(&comparison->models[BEFORE].regions, name);
    const IccRegionRecord after = region_figures(&comparison->models[AFTER].regions, name);
    if (before.unbalanced || after.unbalanced)
        add_finding(judgement, gate->allows_inexact ? VERDICT_PASS : VERDICT_ERROR, name,
                    format_string("the region is unbalanced in the %s profile",
                                  after.unbalanced ? "new" : "old"));
    if (!after.entries)
        add_finding(judgement, VERDICT_ERROR, name,
                    format_string("the region has no entry in the new profile"));
    check_growth(judgement, gate, name, before.total, after.total);
}

static void check_regions(Judgement *judgement, const Gate *gate, const Comparison *comparison)
{
    bool has_match = false;
    VEC_EACH(pair, comparison->regions) {
        if (strcmp(gate->region, pair->title) != 0 && fnmatch(gate->region, pair->title, 0))
            continue;
        has_match = true;
        check_region(judgement, gate, comparison, pair->title);
    }
    if (!has_match)
        add_finding(judgement, VERDICT_ERROR, NULL,
                    format_string("no region matches '%s'", gate->region));
}

static char *describe_failure(const IccProcessRecord *process)
{
    const char *program = lbasename(process->program);
    if (process->ending == ICC_ENDING_SIGNAL)
        return strsigno(process->code)
                   ? format_string("%s was killed by %s", program, strsigno(process->code))
                   : format_string("%s was killed by signal %d", program, process->code);
    if (process->ending == ICC_ENDING_LIMIT)
        return format_string("%s was stopped by ICC_LIMIT", program);
    return format_string("%s exited with status %d", program, process->code);
}

static const char *hint_of_other_run(const Gate *gate)
{
    return gate->allows_other_run ? "" : " (--allow-other-run accepts that)";
}

static void check_endings(Judgement *judgement, const Gate *gate, const Model *model,
                          int64_t expected_failures)
{
    if (model->failure_count <= expected_failures)
        return;
    char *example = describe_failure(model->failure);
    add_finding(judgement, gate->allows_other_run ? VERDICT_PASS : VERDICT_ERROR, NULL,
                format_string("more processes ended badly in the new run: %s%s", example,
                              hint_of_other_run(gate)));
    free(example);
}

Judgement judge_alone(const Gate *gate, const Model *model)
{
    Judgement judgement = {0};
    check_exactness(&judgement, gate, model, "new");
    check_endings(&judgement, gate, model, 0);
    VEC_EACH(region, model->regions.list)
        if (region->figures.unbalanced)
            add_finding(&judgement, gate->allows_inexact ? VERDICT_PASS : VERDICT_ERROR,
                        region->name, format_string("the region is unbalanced"));
    return judgement;
}

/* A run that did less of the work would pass as a gain. */
static void check_completeness(Judgement *judgement, const Gate *gate, const Comparison *comparison)
{
    const Model *before = &comparison->models[BEFORE], *after = &comparison->models[AFTER];
    const Verdict verdict = gate->allows_other_run ? VERDICT_PASS : VERDICT_ERROR;
    const char *hint = hint_of_other_run(gate);
    check_endings(judgement, gate, after, before->failure_count);
    if (after->profile_count < before->profile_count)
        add_finding(judgement, verdict, NULL,
                    format_string("the new run has %" PRId64 " of the old one's %" PRId64
                                  " processes%s",
                                  after->profile_count, before->profile_count, hint));
    VEC_EACH(region, before->regions.list)
        if (!gate->region && region->figures.entries &&
            !region_figures(&after->regions, region->name).entries)
            add_finding(judgement, verdict, region->name,
                        format_string("the new run lacks this region%s", hint));
}

static void check_external(Judgement *judgement, const Gate *gate, const Comparison *comparison)
{
    int64_t sums[SIDE_COUNT] = {0};
    VEC_EACH(pair, comparison->external)
        for (Side side = BEFORE; side < SIDE_COUNT; side++)
            __builtin_add_overflow(sums[side], pair->counts[side], &sums[side]);
    check_growth(judgement, gate, "calls to uncounted functions", sums[BEFORE], sums[AFTER]);
}

Judgement judge(const Gate *gate, const Comparison *comparison)
{
    const Model *before = &comparison->models[BEFORE], *after = &comparison->models[AFTER];
    Judgement judgement = {0};
    check_exactness(&judgement, gate, before, "old");
    check_exactness(&judgement, gate, after, "new");
    if (!gate->limit.text)
        return judgement;
    check_completeness(&judgement, gate, comparison);
    if (gate->gates_external)
        check_external(&judgement, gate, comparison);
    if (gate->region) {
        check_regions(&judgement, gate, comparison);
        return judgement;
    }
    if (!gate->per_function)
        check_growth(&judgement, gate, NULL, before->total, after->total);
    VEC_EACH(pair, comparison->functions) {
        if (gate->per_function)
            check_growth(&judgement, gate, pair->title, pair->counts[BEFORE], pair->counts[AFTER]);
        if (gate->per_function || after->is_filtered)
            check_inlining(&judgement, gate, pair);
    }
    if (!after->total && judgement.verdict != VERDICT_ERROR)
        add_finding(&judgement, VERDICT_ERROR, NULL,
                    format_string("none of the gated code ran in the new profile"));
    return judgement;
}

void judgement_free(const Judgement *judgement)
{
    VEC_EACH(finding, judgement->findings)
        free(finding->message);
    free(judgement->findings.at);
}
