/* What kinds of instruction ran, and the bytes they moved. */
#include "report/base/display.h"
#include "report/output/view.h"
#include "report/views/mix/tally.h"

#include <stdlib.h>

static void add_class(Buffer *key, const Facts *facts)
{
    buffer_add_string(key, facts->class_name);
}

static void add_mnemonic(Buffer *key, const Facts *facts)
{
    buffer_add_string(key, facts->mnemonic);
}

static void add_extension(Buffer *key, const Facts *facts)
{
    buffer_add_string(key, facts->extension);
}

typedef struct {
    const char *name;
    GroupKey *key;
} Grouping;

static const Grouping *chosen_grouping(const ViewOptions *options)
{
    static const Grouping groupings[] = {
        {"class", add_class}, {"mnemonic", add_mnemonic}, {"extension", add_extension}};
    const char *name = option_value(options, "by");
    for (size_t i = 0; i < COUNT_OF(groupings); i++)
        if (!name || !strcmp(name, groupings[i].name))
            return &groupings[i];
    fatal("--by takes class, mnemonic or extension, not '%s'", name);
}

/* What follows the two lower bounds in a row. */
static char *bound_of(const Tally *tally)
{
    if (is_exact(tally->moved))
        return NULL;
    if (tally->moved.is_open)
        return format_string("or more");
    char *read = format_count(tally->read.most), *written = format_count(tally->written.most);
    char *text = format_string("up to %s and %s", read, written);
    free(read);
    free(written);
    return text;
}

static Sheet create_sheet(const Model *model, const Groups *groups, const char *by,
                          bool per_function)
{
    bool has_bounds = false;
    VEC_EACH(group, *groups)
        has_bounds |= !is_exact(group->tally.moved);
    const Field chosen[] = {
        {"instructions", "instructions", FIELD_COUNT},
        {NULL, "share", FIELD_SHARE},
        {"bytes_read", "bytes read", FIELD_COUNT},
        {"bytes_read_max", NULL, FIELD_COUNT},
        {"bytes_written", "bytes written", FIELD_COUNT},
        {"bytes_written_max", NULL, FIELD_COUNT},
        {"bound", has_bounds ? "bound" : NULL, FIELD_TEXT},
        {by, by, FIELD_TEXT},
        per_function ? (Field){"function", "function", FIELD_TEXT} : (Field){0},
        {0},
    };
    static Field fields[COUNT_OF(chosen)]; /* the sheet refers to them */
    memcpy(fields, chosen, sizeof fields);
    return sheet_create(fields, model->total, NULL);
}

static Sheet to_sheet(const Model *model, const ViewOptions *options)
{
    const Grouping *grouping = chosen_grouping(options);
    const bool per_function = option_value(options, "per-function");
    const Groups groups = group_instructions(model, grouping->key, per_function);
    Sheet sheet = create_sheet(model, &groups, grouping->name, per_function);
    VEC_EACH(group, groups) {
        Buffer name = {0};
        grouping->key(&name, &group->facts);
        sheet_add_count(&sheet, group->tally.instructions);
        sheet_add_count(&sheet, group->tally.instructions);
        sheet_add_amount(&sheet, group->tally.read);
        sheet_add_amount(&sheet, group->tally.written);
        sheet_give_text(&sheet, bound_of(&group->tally));
        sheet_give_text(&sheet, text_to_string(buffer_text(&name)));
        if (per_function)
            sheet_give_text(&sheet, routine_title(group->routine));
        free(name.at);
    }
    groups_free(&groups);
    return sheet;
}

static void print_text(const Model *model, const ViewOptions *options)
{
    (void)options;
    const Tally tally = tally_all(model);
    putchar('\n');
    print_bytes(&tally);
}

static void add_json(json_t *report, const Model *model, const ViewOptions *options)
{
    const Tally tally = tally_all(model);
    json_object_set_new(report, "by", json_string(chosen_grouping(options)->name));
    add_bytes_json(report, &tally);
}

const View mix_view = {
    .name = "mix",
    .description = "instructions and bytes by class, mnemonic or extension",
    .own_options =
        (const OwnOption[]){
            {"by", "KIND", "group by class (the default), mnemonic or extension"},
            {"per-function", NULL, "give each function its own rows"},
            {0},
        },
    .examples = "  icc-report mix run.iccprof\n"
                "  icc-report mix --by mnemonic --function 'parse*' --top 10 run.iccprof\n"
                "  icc-report mix --by extension --per-function run.iccprof\n",
    .to_sheet = to_sheet,
    .print_text = print_text,
    .add_json = add_json,
};
