/* Holds profiles against a baseline, or rewrites the baseline from them. */
#include "report/base/display.h"
#include "report/load/filter.h"
#include "report/load/load.h"
#include "report/model/sites.h"
#include "report/output/table.h"
#include "report/output/view.h"
#include "report/views/diff/baseline.h"
#include "report/views/diff/numbering.h"

#include <stdlib.h>

#define DEFAULT_LIMIT "1%"

typedef struct {
    char *subject; /* as a baseline spells it */
    int64_t count;
    bool is_wanted; /* a baseline that lacks it gains a line */
} Figure;

typedef struct {
    VEC(Figure) all;
    Names by_subject;
} Figures;

/* Takes `subject`. */
static void add_figure(Figures *figures, char *subject, int64_t count, bool is_wanted)
{
    char *printable = escape_unprintable(subject);
    free(subject);
    const uint32_t known = names_find(&figures->by_subject, text_of(printable));
    if (known >= figures->all.count) {
        *names_slot(&figures->by_subject, text_of(printable)) = figures->all.count;
        VEC_PUSH(figures->all, (Figure){printable, count, is_wanted});
        return;
    }
    figures->all.at[known].count += count;
    figures->all.at[known].is_wanted |= is_wanted;
    free(printable);
}

static void add_functions(Figures *figures, const Model *model, const Words *globs)
{
    int64_t *counts = NEW(int64_t, model->routines.count);
    const Sites sites = all_sites(model);
    VEC_EACH(site, sites)
        counts[site->routine] += site->hits;
    for (uint32_t i = 0; i < model->routines.count; i++) {
        if (!counts[i])
            continue;
        bool is_wanted = false;
        VEC_EACH(glob, *globs)
            is_wanted |= matches_routine(*glob, &model->routines.at[i]);
        char *symbol = steady_symbol(model->routines.at[i].symbol), *name = demangle(symbol);
        add_figure(figures, format_string("function %s", name), counts[i], is_wanted);
        free(name);
        free(symbol);
    }
    free(sites.at);
    free(counts);
}

static Figures figures_of(const Model *model, const Words *globs, bool wants_total)
{
    Figures figures = {0};
    add_figure(&figures, format_string("total"), model->total, wants_total);
    VEC_EACH(region, model->regions.list)
        if (region->figures.entries)
            add_figure(&figures, format_string("region %s", region->name), region->figures.total,
                       true);
    add_functions(&figures, model, globs);
    return figures;
}

/* -1 if it did not run. */
static int64_t count_of(const Figures *figures, const char *subject)
{
    const uint32_t index = names_find(&figures->by_subject, text_of(subject));
    return index == NO_INDEX ? -1 : figures->all.at[index].count;
}

static void print_line(const char *word, const char *subject, const char *message)
{
    printf("%s: ", word);
    print_styled(STYLE_PLAIN, subject);
    fputs(": ", stdout);
    print_styled(STYLE_PLAIN, message);
    putchar('\n');
}

static Verdict check_line(const BaselineLine *line, int64_t count, Limit limit)
{
    if (count < 0) {
        print_line("error", line->subject, "did not run: if it is gone for good, use --update");
        return VERDICT_ERROR;
    }
    if (count == line->count)
        return VERDICT_PASS;
    const bool fails = exceeds_limit(limit, line->count, count);
    char *old = format_count(line->count), *new = format_count(count);
    char *growth = format_growth(line->count, count);
    char *message = format_string("%s, from %s to %s%s%s", growth, old, new,
                                  fails ? ", above the limit of " : "", fails ? limit.text : "");
    print_line(fails                 ? "regression"
               : count < line->count ? "improved"
                                     : "grew",
               line->subject, message);
    free(old);
    free(new);
    free(growth);
    free(message);
    return fails ? VERDICT_REGRESSION : VERDICT_PASS;
}

static Verdict check_lines(const Baseline *baseline, const Figures *figures, Limit limit)
{
    Verdict verdict = VERDICT_PASS;
    VEC_EACH(line, baseline->lines) {
        const Verdict own = line->subject ? check_line(line, count_of(figures, line->subject),
                                                       line->limit.text ? line->limit : limit)
                                          : VERDICT_PASS;
        verdict = own > verdict ? own : verdict;
    }
    return verdict;
}

static void update(Baseline *baseline, const Figures *figures, const char *path)
{
    VEC_EACH(figure, figures->all)
        if (figure->is_wanted)
            add_to_baseline(baseline, figure->subject);
    VEC_EACH(line, baseline->lines)
        if (line->subject && (line->count = count_of(figures, line->subject)) < 0)
            print_line("removed", line->subject, "did not run");
    write_baseline(baseline, path);
}

static bool has_counts(const Baseline *baseline)
{
    VEC_EACH(line, baseline->lines)
        if (line->subject)
            return true;
    return false;
}

static int check(const ViewOptions *options)
{
    static const char *const words[] = {"Passed", "Failed", "Cannot judge"};
    const bool updates = option_value(options, "update");
    const Filters *filters = &options->filters;
    if (options->operands.count < 2)
        fatal("check needs a baseline and profiles: icc-report check BASELINE PROFILE...");
    if (options->json || filters->files.count || filters->modules.count ||
        (filters->functions.count && !updates))
        fatal("check takes no --json, and no filter but --thread, or --function with --update");
    Gate gate = {.allows_inexact = option_value(options, "allow-inexact"),
                 .allows_other_run = option_value(options, "allow-other-run")};
    const char *limit = option_value(options, "fail-above"), *path = options->operands.at[0];
    gate.limit = limit_from_option(limit ? limit : DEFAULT_LIMIT);
    Baseline baseline = read_baseline(path, updates);
    if (!updates && !has_counts(&baseline))
        fatal("%s holds no counts: write them with --update", path);

    const Words paths = {.at = options->operands.at + 1, .count = options->operands.count - 1};
    Model model = load_profiles(&paths, &(Filters){.threads = filters->threads});
    Figures figures = figures_of(&model, &filters->functions, !has_counts(&baseline));
    const Judgement run = judge_alone(&gate, &model);
    VEC_EACH(finding, run.findings)
        print_line(finding->verdict == VERDICT_PASS ? "warning" : "error",
                   finding->function ? finding->function : "the run", finding->message);
    Verdict verdict = updates ? VERDICT_PASS : check_lines(&baseline, &figures, gate.limit);
    verdict = run.verdict > verdict ? run.verdict : verdict;
    if (updates && verdict == VERDICT_PASS)
        update(&baseline, &figures, path);
    puts(!updates ? words[verdict] : verdict == VERDICT_PASS ? "Updated" : "Not updated");

    VEC_EACH(figure, figures.all)
        free(figure->subject);
    free(figures.all.at);
    names_free(&figures.by_subject);
    judgement_free(&run);
    model_free(&model);
    baseline_free(&baseline);
    return (int)verdict;
}

const View check_view = {
    .name = "check",
    .description = "whether a run keeps to the counts in a text file",
    .operands = "BASELINE PROFILE...",
    .own_options =
        (const OwnOption[]){
            {"update", NULL, "write the run's counts to the baseline; --function adds lines"},
            {"fail-above", "LIMIT",
             "for lines with no limit of their own (default: " DEFAULT_LIMIT ")"},
            {"allow-other-run", NULL, "take a run in which a process ended badly, and only warn"},
            {"allow-inexact", NULL, "take an inexact profile, and only warn of it"},
            {0},
        },
    .examples = "  icc-report check --update --function 'parse*' counts.txt run.iccprof\n"
                "  icc-report check counts.txt run.iccprof\n",
    .run = check,
};
