#include "report/views/diff/comparison.h"

#include "report/analysis/callees.h"
#include "report/base/display.h"
#include "report/base/sort.h"
#include "report/load/filter.h"
#include "report/load/load.h"
#include "report/load/whereabouts.h"
#include "report/model/sites.h"
#include "report/views/diff/numbering.h"

#include <libiberty/demangle.h>

static char *keep(Comparison *comparison, char *string)
{
    VEC_PUSH(comparison->strings, string);
    return string;
}

static const char *without_suffixes(Comparison *comparison, const char *name)
{
    const size_t length = length_without_suffixes(name);
    return name[length] ? keep(comparison, text_to_string((Text){name, length})) : name;
}

static void rename_routine(Comparison *comparison, Routine *routine, const char *symbol)
{
    if (symbol == routine->symbol)
        return;
    char *label = cplus_demangle_v3(symbol, DMGL_ANSI);
    free(routine->name);
    routine->symbol = symbol;
    routine->name = demangle(symbol);
    routine->label = label ? keep(comparison, label) : symbol;
}

/* Done before the filters are, so that --function f finds f.isra.0 too. */
static void rename_routines(Comparison *comparison)
{
    VEC(Numbered) ran = {0};
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Model *model = &comparison->models[side];
        VEC_EACH(routine, model->routines)
            rename_routine(comparison, routine, without_suffixes(comparison, routine->symbol));
        bool *is_listed = NEW(bool, model->routines.count);
        const Sites sites = all_sites(model);
        VEC_EACH(site, sites) {
            Routine *routine = &model->routines.at[site->routine];
            if (site->hits && !is_listed[site->routine])
                VEC_PUSH(ran, (Numbered){routine->symbol, side == AFTER, .owner = routine});
            is_listed[site->routine] |= site->hits != 0;
        }
        free(sites.at);
        free(is_listed);
    }
    pair_numbered(ran.at, ran.count);
    VEC_EACH(function, ran)
        if (function->paired)
            rename_routine(comparison, function->owner, keep(comparison, function->paired));
    free(ran.at);
}

static bool has_function(const Model *model, const char *glob)
{
    VEC_EACH(routine, model->routines)
        if (matches_routine(glob, routine))
            return true;
    return false;
}

static bool has_run(const Model *model, const char *glob)
{
    bool found = false;
    const Sites sites = all_sites(model);
    VEC_EACH(site, sites)
        found = found || (site->hits && matches_routine(glob, &model->routines.at[site->routine]));
    free(sites.at);
    return found;
}

/* A function that is inlined on both sides would pass any gate. */
static void require_functions(Comparison *comparison, const Words *globs)
{
    const Model *before = &comparison->models[BEFORE], *after = &comparison->models[AFTER];
    VEC_EACH(word, *globs) {
        const char *glob = without_suffixes(comparison, *word);
        if (!has_run(before, glob) && !has_run(after, glob))
            fail_on_missing_function(has_function(after, glob) ? after : before, glob);
    }
}

static void select_nothing(Model *model)
{
    VEC_EACH(unit, model->units) {
        memset(unit->flows, 0, icc_arc_count(unit->code) * sizeof *unit->flows);
        memset(unit->hits, 0, icc_table_size(unit->code, ICC_INSTRUCTIONS) * sizeof *unit->hits);
        memset(unit->calls, 0, icc_table_size(unit->code, ICC_FUNCTIONS) * sizeof *unit->calls);
    }
    model->total = 0;
    model->is_filtered = true;
}

static void filter_side(Comparison *comparison, Side side, const Filters *given)
{
    Model *model = &comparison->models[side];
    Filters filters = *given;
    filters.functions = (Words){0};
    VEC_EACH(word, given->functions) {
        const char *glob = without_suffixes(comparison, *word);
        if (has_function(model, glob))
            VEC_PUSH(filters.functions, glob);
    }
    if (given->functions.count && !filters.functions.count)
        select_nothing(model);
    else
        filter_code(model, &filters);
    free(filters.functions.at);
}

/* Adds a pair for every routine, with one side filled in. */
static void add_routines(Pairs *halves, const Model *model, Side side)
{
    Pair *pairs = NEW(Pair, model->routines.count);
    const Sites sites = all_sites(model);
    VEC_EACH(site, sites)
        pairs[site->routine].counts[side] += site->hits;
    free(sites.at);
    VEC_EACH(unit, model->units)
        for (uint32_t f = 0; f < icc_table_size(unit->code, ICC_FUNCTIONS); f++)
            pairs[unit->routines[f]].calls[side] += unit->calls[f];
    for (uint32_t i = 0; i < model->routines.count; i++) {
        pairs[i].symbol = model->routines.at[i].symbol;
        pairs[i].source = basename(model->routines.at[i].source);
        VEC_PUSH(*halves, pairs[i]);
    }
    free(pairs);
}

static void add_callees(Pairs *halves, const Model *model, Side side)
{
    const Callees callees = external_callees(model);
    VEC_EACH(callee, callees) {
        VEC_PUSH(*halves, (Pair){.symbol = callee->symbol});
        VEC_LAST(*halves).counts[side] = callee->calls;
    }
    free(callees.at);
}

/* Adds each symbol that comes from several files in this model. */
static void find_namesakes(Names *namesakes, const Model *model)
{
    Names firsts = {0};
    for (uint32_t i = 0; i < model->routines.count; i++) {
        const Routine *routine = &model->routines.at[i];
        uint32_t *first = names_slot(&firsts, text_of(routine->symbol));
        if (*first == NO_INDEX)
            *first = i;
        else if (strcmp(basename(model->routines.at[*first].source), basename(routine->source)) !=
                 0)
            *names_slot(namesakes, text_of(routine->symbol)) = 0;
    }
    names_free(&firsts);
}

/* Any other function may move to another file, and still be the same. */
static void keep_sources_of_namesakes(Comparison *comparison)
{
    Names namesakes = {0};
    find_namesakes(&namesakes, &comparison->models[BEFORE]);
    find_namesakes(&namesakes, &comparison->models[AFTER]);
    VEC_EACH(half, comparison->functions)
        if (names_find(&namesakes, text_of(half->symbol)) == NO_INDEX)
            half->source = NULL;
    names_free(&namesakes);
}

static int by_name(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    const int order = strcmp(a->symbol, b->symbol);
    return order || !a->source ? order : strcmp(a->source, b->source);
}

static uint64_t size_of_change(const Pair *pair)
{
    const uint64_t change = (uint64_t)change_between(pair->counts[BEFORE], pair->counts[AFTER]);
    return change > INT64_MAX ? -change : change;
}

static int by_change(const void *left, const void *right)
{
    const uint64_t a = size_of_change(left), b = size_of_change(right);
    return a == b ? by_name(left, right) : a < b ? 1 : -1;
}

static char *title_of(const Pair *pair)
{
    char *name = demangle(pair->symbol);
    if (!pair->source)
        return name;
    char *title = format_string("%s (%s)", name, pair->source);
    free(name);
    return title;
}

/* Frees `halves`. */
static Pairs join_halves(Comparison *comparison, Pairs halves)
{
    Pairs pairs = {0};
    VEC_SORT(halves, by_name);
    VEC_EACH(half, halves) {
        if (!half->counts[BEFORE] && !half->counts[AFTER])
            continue;
        if (!pairs.count || by_name(&VEC_LAST(pairs), half))
            VEC_PUSH(pairs,
                     (Pair){half->symbol, half->source, .title = keep(comparison, title_of(half))});
        for (Side side = BEFORE; side < SIDE_COUNT; side++) {
            VEC_LAST(pairs).counts[side] += half->counts[side];
            VEC_LAST(pairs).calls[side] += half->calls[side];
        }
    }
    free(halves.at);
    VEC_SORT(pairs, by_change);
    return pairs;
}

static Pairs pair_regions(const Model models[SIDE_COUNT])
{
    Pairs pairs = {0};
    VEC_EACH(region, models[BEFORE].regions.list) {
        const int64_t after = region_figures(&models[AFTER].regions, region->name).total;
        VEC_PUSH(pairs, (Pair){region->name, .title = region->name,
                               .counts = {region->figures.total, after}});
    }
    VEC_EACH(region, models[AFTER].regions.list)
        if (names_find(&models[BEFORE].regions.by_name, text_of(region->name)) == NO_INDEX)
            VEC_PUSH(pairs, (Pair){region->name, .title = region->name,
                                   .counts = {0, region->figures.total}});
    VEC_SORT(pairs, by_change);
    return pairs;
}

Comparison compare_profiles(const char *const paths[SIDE_COUNT], const Filters *filters)
{
    Comparison comparison = {0};
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const char *path = paths[side];
        comparison.models[side] =
            load_profiles(&(Words){&path, 1, 1}, &(Filters){.threads = filters->threads});
    }
    rename_routines(&comparison);
    require_one_cpu(paths[BEFORE], comparison.models[BEFORE].cpu, paths[AFTER],
                    comparison.models[AFTER].cpu);
    require_functions(&comparison, &filters->functions);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        filter_side(&comparison, side, filters);
        add_routines(&comparison.functions, &comparison.models[side], side);
        add_callees(&comparison.external, &comparison.models[side], side);
    }
    if (comparison.models[AFTER].is_filtered && !comparison.models[BEFORE].total &&
        !comparison.models[AFTER].total)
        fatal("none of the code that the filters select ran");
    keep_sources_of_namesakes(&comparison);
    comparison.functions = join_halves(&comparison, comparison.functions);
    comparison.external = join_halves(&comparison, comparison.external);
    comparison.regions = pair_regions(comparison.models);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    model_free(&comparison->models[BEFORE]);
    model_free(&comparison->models[AFTER]);
    VEC_EACH(string, comparison->strings)
        free(*string);
    free(comparison->strings.at);
    free(comparison->functions.at);
    free(comparison->external.at);
    free(comparison->regions.at);
}

char *format_growth(int64_t before, int64_t after)
{
    if (before == after)
        return format_string("0.00%%");
    if (!before || !after)
        return format_string("%s", after ? "new" : "gone");
    return format_string("%+.2f%%", 100.0 * (double)change_between(before, after) / (double)before);
}
