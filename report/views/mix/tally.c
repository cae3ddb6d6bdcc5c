#include "report/views/mix/tally.h"

#include "report/base/display.h"
#include "report/base/sort.h"
#include "report/output/table.h"

static bool may_skip_lanes(Certainty certainty)
{
    return certainty == AMOUNT_MASKED || certainty == AMOUNT_SCALABLE;
}

static void add_amount(Amount *amount, uint32_t each, Certainty certainty, int64_t hits)
{
    int64_t part, least, most;
    /* A sum too large to hold has a lower bound too. */
    if (certainty == AMOUNT_UNKNOWN || (certainty == AMOUNT_OPEN && each) ||
        __builtin_mul_overflow(hits, each, &part) ||
        __builtin_add_overflow(amount->most, part, &most) ||
        __builtin_add_overflow(amount->least, may_skip_lanes(certainty) ? 0 : part, &least)) {
        amount->is_open = true;
        return;
    }
    amount->least = least;
    amount->most = most;
}

static void add_instruction(Tally *tally, const Facts *facts, int64_t hits)
{
    const uint32_t moved = facts->bytes_read + facts->bytes_written;
    tally->instructions += hits;
    /* A mask on integers in registers changes none of the figures. */
    if (!may_skip_lanes(facts->certainty) || moved || facts->flops)
        tally->by_certainty[facts->certainty] += hits;
    add_amount(&tally->read, facts->bytes_read, facts->certainty, hits);
    add_amount(&tally->written, facts->bytes_written, facts->certainty, hits);
    add_amount(&tally->moved, moved, facts->certainty, hits);
    add_amount(&tally->flops, facts->flops, facts->certainty, hits);
}

Tally tally_all(const Model *model)
{
    Tally tally = {.cpu = model->cpu};
    const Sites sites = all_sites(model);
    VEC_EACH(site, sites) {
        const Facts facts = facts_of(site);
        add_instruction(&tally, &facts, site->hits);
    }
    free(sites.at);
    return tally;
}

typedef struct {
    const Routine *routines;
    int64_t *instructions; /* for each routine */
} Weights;

static int compare_groups(const void *left, const void *right, void *context)
{
    const Weights *weights = context;
    const Group *a = left, *b = right;
    if (a->routine != b->routine) {
        const ptrdiff_t i = a->routine - weights->routines, j = b->routine - weights->routines;
        const int result = compare_numbers(weights->instructions[j], weights->instructions[i]);
        return result ? result : compare_numbers(i, j);
    }
    const int result = compare_numbers(b->tally.instructions, a->tally.instructions);
    return result ? result : strcmp(a->key, b->key);
}

Groups group_instructions(const Model *model, GroupKey *key, bool per_function)
{
    Groups groups = {0};
    VEC_RESERVE(groups, 64);
    Names by_key = {0};
    Buffer name = {0};
    Weights weights = {model->routines.at, NEW(int64_t, model->routines.count)};
    const Sites sites = all_sites(model);
    VEC_EACH(site, sites) {
        const Facts facts = facts_of(site);
        name.length = 0;
        buffer_add_number(&name, per_function ? site->routine : 0);
        buffer_add_string(&name, " ");
        if (key)
            key(&name, &facts);
        uint32_t index = names_find(&by_key, buffer_text(&name));
        if (index == NO_INDEX) {
            index = groups.count;
            VEC_PUSH(groups, (Group){text_to_string(buffer_text(&name)),
                                     per_function ? &model->routines.at[site->routine] : NULL,
                                     .facts = facts});
            *names_slot(&by_key, text_of(VEC_LAST(groups).key)) = index;
        }
        add_instruction(&groups.at[index].tally, &facts, site->hits);
        weights.instructions[site->routine] += site->hits;
    }
    qsort_r(groups.at, groups.count, sizeof *groups.at, compare_groups, &weights);
    free(sites.at);
    free(weights.instructions);
    free(name.at);
    names_free(&by_key);
    return groups;
}

void groups_free(const Groups *groups)
{
    VEC_EACH(group, *groups)
        free(group->key);
    free(groups->at);
}

char *format_amount(Amount amount)
{
    char *least = format_count(amount.least), *most = format_count(amount.most);
    char *text = amount.is_open     ? format_string("at least %s", least)
                 : is_exact(amount) ? format_string("%s", least)
                                    : format_string("%s to %s", least, most);
    free(least);
    free(most);
    return text;
}

void sheet_add_amount(Sheet *sheet, Amount amount)
{
    sheet_add_count(sheet, amount.least);
    if (amount.is_open)
        sheet_add_null(sheet);
    else
        sheet_add_count(sheet, amount.most);
}

void json_set_amount(json_t *object, const char *key, Amount amount)
{
    char *upper_key = format_string("%s_max", key);
    json_object_set_new(object, key, json_integer(amount.least));
    json_object_set_new(object, upper_key,
                        amount.is_open ? json_null() : json_integer(amount.most));
    free(upper_key);
}

static const struct {
    const char *key, *kind, *effect;
} bound_reasons[] = {
    [AMOUNT_MASKED] = {"masked", "masked", "each works on anything from no lane to all"},
    [AMOUNT_OPEN] = {"open_ended", NULL /* the CPU names them */,
                     "the bytes of each depend on registers, and are left out"},
    [AMOUNT_SCALABLE] = {"scalable", "SVE",
                         "each works on anything from no lane to a vector of 2,048 bits"},
    [AMOUNT_UNKNOWN] = {"undecoded", "undecoded", "the bytes and FLOPs of each are left out"},
};

void print_bytes(const Tally *tally)
{
    char *read = format_amount(tally->read), *written = format_amount(tally->written);
    printf("bytes read: %s\nbytes written: %s\n", read, written);
    free(read);
    free(written);
    for (size_t i = AMOUNT_MASKED; i < COUNT_OF(bound_reasons); i++) {
        const int64_t count = tally->by_certainty[i];
        if (!count)
            continue;
        const char *kind = i == AMOUNT_OPEN ? tally->cpu->open_ended : bound_reasons[i].kind;
        char *number = format_count(count);
        char *line = format_string("bound: %s %s instruction%s ran; %s", number, kind,
                                   count == 1 ? "" : "s", bound_reasons[i].effect);
        print_styled(STYLE_WARM, line);
        putchar('\n');
        free(number);
        free(line);
    }
}

void add_bytes_json(json_t *report, const Tally *tally)
{
    json_set_amount(report, "bytes_read", tally->read);
    json_set_amount(report, "bytes_written", tally->written);
    json_t *bounds = json_object();
    for (size_t i = AMOUNT_MASKED; i < COUNT_OF(bound_reasons); i++)
        json_object_set_new(bounds, bound_reasons[i].key, json_integer(tally->by_certainty[i]));
    json_object_set_new(report, "bounds", bounds);
}
