/* Floating-point operations, by kind or by function, and how many there are to a byte. */
#include "report/base/display.h"
#include "report/output/view.h"
#include "report/views/mix/tally.h"

#include <stdlib.h>

static void add_kind(Buffer *key, const Facts *facts)
{
    if (facts->flops)
        buffer_format(key, "%s %u %s %s", facts->precision, facts->lanes, facts->extension,
                      facts->class_name);
    else if (facts->certainty == AMOUNT_UNKNOWN)
        buffer_add_string(key, UNDECODED);
}

static void add_precision(Buffer *key, const Facts *facts)
{
    if (facts->flops)
        buffer_format(key, "%s %s", facts->precision, facts->lanes > 1 ? "vector" : "scalar");
}

/* FLOPs per byte. A bound that cannot be given is negative. */
typedef struct {
    double least, most;
} Intensity;

static Intensity intensity_of(const Tally *tally)
{
    const Amount flops = tally->flops, bytes = tally->moved;
    return (Intensity){
        bytes.is_open    ? 0
        : bytes.most > 0 ? (double)flops.least / (double)bytes.most
                         : -1,
        !flops.is_open && bytes.least > 0 ? (double)flops.most / (double)bytes.least : -1,
    };
}

static char *format_intensity(const Tally *tally)
{
    const Intensity intensity = intensity_of(tally);
    char *least = format_real(intensity.least), *most = format_real(intensity.most);
    char *text = intensity.least < 0                         ? format_string("no bytes moved")
                 : intensity.most < 0 && intensity.least > 0 ? format_string("at least %s", least)
                 : intensity.most < 0                        ? format_string("unknown")
                 : intensity.least == intensity.most         ? format_string("%s", least)
                 : intensity.least > 0 ? format_string("%s to %s", least, most)
                                       : format_string("at most %s", most);
    free(least);
    free(most);
    return text;
}

/* What follows the lower bound in a row. */
static char *bound_of(Amount flops)
{
    if (is_exact(flops))
        return NULL;
    char *most = format_count(flops.most);
    char *text = flops.is_open ? format_string("or more") : format_string("up to %s", most);
    free(most);
    return text;
}

/* Every row starts with the same fields. */
static Sheet create_sheet(const Groups *groups, const Field *own_fields)
{
    static Field fields[16]; /* the sheet refers to them */
    bool has_bounds = false;
    VEC_EACH(group, *groups)
        has_bounds |= !is_exact(group->tally.flops);
    Field *next = fields;
    *next++ = (Field){"flops", "FLOPs", FIELD_COUNT};
    *next++ = (Field){"flops_max", NULL, FIELD_COUNT};
    *next++ = (Field){"bound", has_bounds ? "bound" : NULL, FIELD_TEXT};
    *next++ = (Field){"instructions", "instructions", FIELD_COUNT};
    while (own_fields->key || own_fields->title)
        *next++ = *own_fields++;
    *next = (Field){0};
    return sheet_create(fields, 0, "flops");
}

static void start_row(Sheet *sheet, const Tally *tally)
{
    sheet_add_amount(sheet, tally->flops);
    sheet_give_text(sheet, bound_of(tally->flops));
    sheet_add_count(sheet, tally->instructions);
}

static Sheet sheet_of_kinds(const Groups *groups)
{
    static const Field fields[] = {
        {"lanes", "lanes", FIELD_NUMBER},
        {"precision", "precision", FIELD_TEXT},
        {"extension", "extension", FIELD_TEXT},
        {"operation", "operation", FIELD_TEXT},
        {0},
    };
    Sheet sheet = create_sheet(groups, fields);
    VEC_EACH(group, *groups) {
        const Facts *facts = &group->facts;
        start_row(&sheet, &group->tally);
        if (facts->flops)
            sheet_add_count(&sheet, facts->lanes);
        else
            sheet_add_null(&sheet);
        sheet_add_text(&sheet, facts->precision);
        sheet_add_text(&sheet, facts->flops ? facts->extension : NULL);
        sheet_add_text(&sheet, facts->flops || facts->certainty == AMOUNT_UNKNOWN
                                   ? facts->class_name
                                   : "(no FLOPs)");
    }
    return sheet;
}

static void add_ratio(Sheet *sheet, double ratio)
{
    if (ratio < 0)
        sheet_add_null(sheet);
    else
        sheet_add_real(sheet, ratio);
}

static Sheet sheet_of_functions(const Groups *groups)
{
    static const Field fields[] = {
        {"bytes", NULL, FIELD_COUNT},         {"bytes_max", NULL, FIELD_COUNT},
        {"flops_per_byte", NULL, FIELD_REAL}, {"flops_per_byte_max", NULL, FIELD_REAL},
        {NULL, "bytes", FIELD_TEXT},          {NULL, "FLOPs per byte", FIELD_TEXT},
        {"function", "function", FIELD_TEXT}, {0},
    };
    Sheet sheet = create_sheet(groups, fields);
    VEC_EACH(group, *groups) {
        const Intensity intensity = intensity_of(&group->tally);
        start_row(&sheet, &group->tally);
        sheet_add_amount(&sheet, group->tally.moved);
        add_ratio(&sheet, intensity.least);
        add_ratio(&sheet, intensity.most);
        sheet_give_text(&sheet, format_amount(group->tally.moved));
        sheet_give_text(&sheet, format_intensity(&group->tally));
        sheet_give_text(&sheet, routine_title(group->routine));
    }
    return sheet;
}

static Sheet to_sheet(const Model *model, const ViewOptions *options)
{
    const bool per_function = option_value(options, "per-function");
    const Groups groups = group_instructions(model, per_function ? NULL : add_kind, per_function);
    const Sheet sheet = per_function ? sheet_of_functions(&groups) : sheet_of_kinds(&groups);
    groups_free(&groups);
    return sheet;
}

static void print_text(const Model *model, const ViewOptions *options)
{
    (void)options;
    const Tally tally = tally_all(model);
    char *total = format_amount(tally.flops), *intensity = format_intensity(&tally);
    printf("\nFLOPs: %s\n", total);
    const Groups groups = group_instructions(model, add_precision, false);
    VEC_EACH(group, groups) {
        if (!group->facts.flops)
            continue;
        char *part = format_amount(group->tally.flops);
        printf("  %s, %s: %s\n", group->facts.precision,
               group->facts.lanes > 1 ? "vector" : "scalar", part);
        free(part);
    }
    printf("FLOPs per byte: %s\n", intensity);
    print_bytes(&tally);
    groups_free(&groups);
    free(total);
    free(intensity);
}

static json_t *ratio_to_json(double ratio)
{
    return ratio < 0 ? json_null() : json_real(ratio);
}

static void add_json(json_t *report, const Model *model, const ViewOptions *options)
{
    (void)options;
    const Tally tally = tally_all(model);
    const Intensity intensity = intensity_of(&tally);
    json_set_amount(report, "total_flops", tally.flops);
    json_object_set_new(report, "flops_per_byte", ratio_to_json(intensity.least));
    json_object_set_new(report, "flops_per_byte_max", ratio_to_json(intensity.most));
    add_bytes_json(report, &tally);
}

const View flops_view = {
    .name = "flops",
    .description = "floating-point operations by precision and width, and per byte",
    .own_options =
        (const OwnOption[]){
            {"per-function", NULL, "give one row to each function, with its FLOPs per byte"},
            {0},
        },
    .examples = "  icc-report flops --function multiply run.iccprof\n"
                "  icc-report flops --per-function --top 10 run.iccprof\n",
    .to_sheet = to_sheet,
    .print_text = print_text,
    .add_json = add_json,
};
