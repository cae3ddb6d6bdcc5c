/* One row for each machine instruction that ran. */
#include "report/base/display.h"
#include "report/model/sites.h"
#include "report/output/view.h"

#include <stdlib.h>

static Sheet to_sheet(const Model *model, const ViewOptions *options)
{
    static const Field fields[] = {
        {"module", NULL, FIELD_TEXT},
        {"source", NULL, FIELD_TEXT},
        {"function", NULL, FIELD_TEXT},
        {"offset", NULL, FIELD_NUMBER},
        {"count", "count", FIELD_COUNT},
        {NULL, "share", FIELD_SHARE},
        {NULL, "module", FIELD_TEXT},
        {NULL, "instruction", FIELD_TEXT},
        {0},
    };
    (void)options;
    Sheet sheet = sheet_create(fields, model->total, "count");
    const Sites sites = all_sites(model);
    VEC_EACH(site, sites) {
        const IccUnit *code = site->unit->code;
        char *name = demangle(icc_string(code, site->function->name));
        sheet_add_text(&sheet, site->unit->module->path);
        sheet_add_text(&sheet, icc_string(code, code->source));
        sheet_add_text(&sheet, icc_string(code, site->function->name));
        sheet_add_count(&sheet, site->offset);
        sheet_add_count(&sheet, site->hits);
        sheet_add_count(&sheet, site->hits);
        sheet_add_text(&sheet, basename(site->unit->module->path));
        sheet_give_text(&sheet, format_string("%s+0x%x", name, site->offset));
        free(name);
    }
    free(sites.at);
    return sheet;
}

const View instructions_view = {
    .name = "instructions",
    .description = "how often each machine instruction ran",
    .examples = "  icc-report instructions --top 20 run.iccprof\n",
    .to_sheet = to_sheet,
};
