/* One row for each source file or header with code that ran. */
#include "report/analysis/line_counts.h"
#include "report/output/view.h"

static Sheet to_sheet(const Model *model, const ViewOptions *options)
{
    static const Field fields[] = {
        {"instructions", "instructions", FIELD_COUNT},
        {NULL, "share", FIELD_SHARE},
        {"origin", "origin", FIELD_TEXT},
        {"file", "file", FIELD_TEXT},
        {"path", NULL, FIELD_TEXT},
        {0},
    };
    (void)options;
    Sheet sheet = sheet_create(fields, model->total, "instructions");
    LineCounts line_counts = count_lines(model);
    VEC_EACH(file, line_counts.files) {
        sheet_add_count(&sheet, file->instructions);
        sheet_add_count(&sheet, file->instructions);
        sheet_add_text(&sheet, is_system_header(file->path) ? "system" : "user");
        sheet_add_text(&sheet, file->name);
        sheet_add_text(&sheet, file->path);
    }
    line_counts_free(&line_counts);
    return sheet;
}

static void print_text(const Model *model, const ViewOptions *options)
{
    (void)options;
    VEC_EACH(unit, model->units)
        if (icc_table_size(unit->code, ICC_INSTRUCTIONS) &&
            !icc_table_size(unit->code, ICC_SOURCE_LINES) &&
            !icc_table_size(unit->code, ICC_ASM_LINES)) {
            puts("\nCode from headers counts for the file that includes them, unless that is built "
                 "with -g.");
            return;
        }
}

const View files_view = {
    .name = "files",
    .description = "instructions of each source file and header",
    .examples = "  icc-report files --top 10 run.iccprof\n",
    .to_sheet = to_sheet,
    .print_text = print_text,
};
