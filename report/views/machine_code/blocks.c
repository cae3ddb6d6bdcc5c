/* One row for each basic block that ran. */
#include "report/analysis/disassembly.h"
#include "report/output/view.h"

#include <stdlib.h>

static const Field fields[] = {
    {"module", NULL, FIELD_TEXT},
    {"function", NULL, FIELD_TEXT},
    {"offset", NULL, FIELD_NUMBER},
    {"file", NULL, FIELD_TEXT},
    {"line", NULL, FIELD_NUMBER},
    {"instructions", "instructions", FIELD_COUNT},
    {NULL, "share", FIELD_SHARE},
    {"runs", "runs", FIELD_COUNT},
    {"length", "length", FIELD_COUNT},
    {NULL, "block", FIELD_TEXT},
    {0},
};

static char *title_of(const Site *site, Position position)
{
    char *address = address_of(site);
    char *title = position.file ? format_string("%s (%s:%u)", address, position.file, position.line)
                                : format_string("%s (%s)", address, file_of(site));
    free(address);
    return title;
}

static void add_block(Sheet *sheet, const Site *first, const Site *end)
{
    const Position position = first->assembly.file ? first->assembly : first->source;
    int64_t instructions = 0;
    for (const Site *site = first; site < end; site++)
        instructions += site->hits;
    sheet_add_text(sheet, first->unit->module->path);
    sheet_add_text(sheet, icc_string(first->unit->code, first->function->name));
    sheet_add_count(sheet, first->offset);
    sheet_add_text(sheet, position.file ? position.file : file_of(first));
    if (position.file)
        sheet_add_count(sheet, position.line);
    else
        sheet_add_null(sheet);
    sheet_add_count(sheet, instructions);
    sheet_add_count(sheet, instructions);
    sheet_add_count(sheet, first->hits);
    sheet_add_count(sheet, end - first);
    sheet_give_text(sheet, title_of(first, position));
}

static Sheet to_sheet(const Model *model, const ViewOptions *options)
{
    (void)options;
    Sheet sheet = sheet_create(fields, model->total, "instructions");
    const Sites sites = all_sites(model);
    const Site *first = sites.at;
    VEC_EACH(site, sites) {
        if (site == &VEC_LAST(sites) || site[1].unit != site->unit ||
            site[1].block != site->block) {
            add_block(&sheet, first, site + 1);
            first = site + 1;
        }
    }
    free(sites.at);
    return sheet;
}

const View blocks_view = {
    .name = "blocks",
    .description = "the basic blocks that ran, the hottest first",
    .examples = "  icc-report blocks --top 10 run.iccprof\n"
                "  icc-report blocks --function main --sort runs run.iccprof\n",
    .to_sheet = to_sheet,
};
