/* The views `processes` and `threads`. A model has summed those away, so the profiles are read a
 * second time, and the model says which instructions the filters select. */
#include "report/base/display.h"
#include "report/load/load.h"
#include "report/output/view.h"

#include <stdlib.h>

typedef struct {
    const Model *model;
    Sheet sheet;
} Rows;

static int64_t selected_in(const Unit *unit, uint32_t first, uint32_t count)
{
    const IccInstruction *instructions = icc_table(unit->code, ICC_INSTRUCTIONS);
    int64_t selected = 0;
    for (uint32_t i = first; i < first + count; i++)
        selected += !unit->is_hidden[i] && linker_keeps(instructions[i], unit->module->flags);
    return selected;
}

static int64_t sum_counts(const Unit *unit, const ProfileCounts *counts)
{
    const IccBlock *blocks = icc_table(unit->code, ICC_BLOCKS);
    int64_t sum = 0;
    for (const IccFlow *at = counts->flows; at < counts->flows + counts->flow_count; at++)
        if (at->arc < icc_table_size(unit->code, ICC_BLOCKS))
            sum += at->flow * selected_in(unit, blocks[at->arc].first_instruction,
                                          blocks[at->arc].instruction_count);
    for (uint32_t i = 0; i < counts->correction_count; i++) {
        const IccCorrection *fix = &counts->corrections[i];
        sum += fix->change * selected_in(unit, fix->first_instruction, fix->instruction_count);
    }
    return sum;
}

static int64_t *sum_by_thread(const Model *model, const Profile *profile, const char *path)
{
    int64_t *sums = NEW(int64_t, profile->threads.count);
    VEC_EACH(counts, profile->counts) {
        const uint32_t unit = model_find_unit(model, profile, counts->unit);
        if (unit == NO_INDEX)
            fatal("%s: it changed while it was being read", path);
        sums[counts->thread] += sum_counts(&model->units.at[unit], counts);
    }
    return sums;
}

/* False if the filters leave nothing of the row. */
static bool start_row(Rows *rows, int64_t instructions, const IccProcessRecord *process)
{
    if (!instructions && rows->model->is_filtered)
        return false;
    sheet_add_count(&rows->sheet, instructions);
    sheet_add_count(&rows->sheet, instructions);
    sheet_add_count(&rows->sheet, process->pid);
    return true;
}

static void add_thread(Sheet *sheet, const IccThreadRecord *thread)
{
    if (thread->thread_count == 1)
        sheet_add_count(sheet, thread->tid);
    else
        sheet_add_null(sheet);
    sheet_add_count(sheet, thread->thread_count);
    sheet_give_text(sheet, format_string("%.*s", (int)sizeof thread->name, thread->name));
}

static void add_threads(const Profile *profile, const char *path, void *context)
{
    Rows *rows = context;
    int64_t *sums = sum_by_thread(rows->model, profile, path);
    VEC_EACH(process, profile->processes)
        for (uint32_t i = process->first_thread; i < process->first_thread + process->thread_count;
             i++)
            if (start_row(rows, sums[i], process->record)) {
                add_thread(&rows->sheet, profile->threads.at[i]);
                sheet_add_text(&rows->sheet, process->record->program);
            }
    free(sums);
}

static char *describe_ending(const IccProcessRecord *process)
{
    if (process->ending == ICC_ENDING_EXIT)
        return format_string("exit %d", process->code);
    if (process->ending == ICC_ENDING_SIGNAL)
        return format_string("signal %d", process->code);
    static const char *const words[] = {
        [ICC_ENDING_EXEC] = "exec",     [ICC_ENDING_SNAPSHOT] = "snapshot",
        [ICC_ENDING_LIMIT] = "limit",   [ICC_ENDING_RUNNING] = "running",
        [ICC_ENDING_UNSEEN] = "unseen",
    };
    return format_string("%s", words[process->ending]);
}

static void add_processes(const Profile *profile, const char *path, void *context)
{
    Rows *rows = context;
    int64_t *sums = sum_by_thread(rows->model, profile, path);
    VEC_EACH(process, profile->processes) {
        int64_t instructions = 0, threads = 0;
        for (uint32_t i = process->first_thread; i < process->first_thread + process->thread_count;
             i++) {
            instructions += sums[i];
            threads += sums[i] ? profile->threads.at[i]->thread_count : 0;
        }
        if (!start_row(rows, instructions, process->record))
            continue;
        sheet_add_count(&rows->sheet, process->record->parent_pid);
        sheet_add_count(&rows->sheet, threads);
        sheet_give_text(&rows->sheet, describe_ending(process->record));
        sheet_add_text(&rows->sheet, process->record->program);
    }
    free(sums);
}

static Sheet gather(const Model *model, const ViewOptions *options, const Field *fields,
                    ProfileVisitor *add)
{
    Rows rows = {model, sheet_create(fields, model->total, "instructions")};
    revisit_profiles(model, &options->filters, add, &rows);
    return rows.sheet;
}

static Sheet threads_to_sheet(const Model *model, const ViewOptions *options)
{
    static const Field fields[] = {
        {"instructions", "instructions", FIELD_COUNT},
        {NULL, "share", FIELD_SHARE},
        {"pid", "pid", FIELD_NUMBER},
        {"tid", "tid", FIELD_NUMBER},
        {"threads", "threads", FIELD_COUNT},
        {"name", "name", FIELD_TEXT},
        {"program", NULL, FIELD_TEXT},
        {0},
    };
    return gather(model, options, fields, add_threads);
}

static Sheet processes_to_sheet(const Model *model, const ViewOptions *options)
{
    static const Field fields[] = {
        {"instructions", "instructions", FIELD_COUNT},
        {NULL, "share", FIELD_SHARE},
        {"pid", "pid", FIELD_NUMBER},
        {"parent", "parent", FIELD_NUMBER},
        {"threads", "threads", FIELD_COUNT},
        {"ending", "ending", FIELD_TEXT},
        {"program", "program", FIELD_TEXT},
        {0},
    };
    return gather(model, options, fields, add_processes);
}

const View threads_view = {
    .name = "threads",
    .description = "instructions of each thread",
    .examples = "  icc-report threads --function worker run.iccprof\n",
    .to_sheet = threads_to_sheet,
};

const View processes_view = {
    .name = "processes",
    .description = "instructions of each process, and how it ended",
    .examples = "  icc-report processes --top 10 profiles/\n",
    .to_sheet = processes_to_sheet,
};
