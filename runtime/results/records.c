#include "runtime/results/records.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"
#include "runtime/counting/children.h"

static size_t padding_after(size_t size)
{
    return -size % 8;
}

static void begin_record(Output *out, IccRecordKind kind, size_t size)
{
    const IccRecord record = {kind, (uint32_t)(size + padding_after(size))};
    put_bytes(out, &record, sizeof record);
}

void write_record(Output *out, IccRecordKind kind, const void *fields, size_t size,
                  const char *text)
{
    static const char zeros[8];
    const size_t text_size = text ? strlen(text) + 1 : 0;
    begin_record(out, kind, size + text_size);
    put_bytes(out, fields, size);
    put_bytes(out, text, text_size);
    put_bytes(out, zeros, padding_after(size + text_size));
}

void write_profile_start(Output *out, const Ending *ending)
{
    IccProfileHeader header = {.version = ICC_PROFILE_VERSION,
                               .machine = CPU_MACHINE,
                               .family = {settings.family[0], settings.family[1]}};
    memcpy(header.magic, ICC_PROFILE_MAGIC, sizeof header.magic);
    put_bytes(out, &header, sizeof header);

    const IccProcessRecord process = {(uint32_t)process_id(), (uint32_t)KERNEL(getppid, 0),
                                      ending->kind, ending->code};
    write_record(out, ICC_RECORD_PROCESS, &process, sizeof process, settings.program);
    write_record(out, ICC_RECORD_IDENTITY, &identity, sizeof identity, NULL);
    for (const Child *child = last_child; child; child = child->earlier)
        write_record(out, ICC_RECORD_CHILD, &child->record, sizeof child->record, NULL);
    uint32_t unit_count = 0;
    EACH_MODULE(module) {
        module->first_unit = unit_count;
        const IccModuleRecord record = {.flags = module->is_executable ? ICC_MODULE_EXECUTABLE : 0};
        write_record(out, ICC_RECORD_MODULE, &record, sizeof record, module->path);
        EACH_PLAN(plan, module) {
            write_record(out, ICC_RECORD_UNIT, icc_plan_unit(plan), icc_plan_unit(plan)->size,
                         NULL);
            unit_count++;
        }
    }
}

void write_thread(Output *out, const Thread *thread, const char name[THREAD_NAME_BYTES])
{
    const IccThreadRecord record = thread_record(thread, name);
    write_record(out, ICC_RECORD_THREAD, &record, sizeof record, NULL);
}

void write_counts(Output *out, uint32_t unit_number, const IccUnit *unit,
                  const IccSolution *solution)
{
    IccCountsRecord record = {.unit = unit_number, .correction_count = solution->correction_count};
    for (uint32_t arc = 0; arc < icc_arc_count(unit); arc++)
        record.flow_count += solution->flows[arc] != 0;
    const size_t correction_bytes = record.correction_count * sizeof(IccCorrection);
    begin_record(out, ICC_RECORD_COUNTS,
                 sizeof record + record.flow_count * sizeof(IccFlow) + correction_bytes);
    put_bytes(out, &record, sizeof record);
    for (uint32_t arc = 0; arc < icc_arc_count(unit); arc++)
        if (solution->flows[arc])
            put_bytes(out, &(IccFlow){.arc = arc, .flow = solution->flows[arc]}, sizeof(IccFlow));
    put_bytes(out, solution->corrections, correction_bytes);
}

void write_regions(Output *out, const Regions *regions)
{
    for (const Region *region = regions->first; region; region = region->next)
        if (region->figures.entries || region->figures.unbalanced)
            write_record(out, ICC_RECORD_REGION, &region->figures, sizeof region->figures,
                         region->name);
}

static void write_reason(void *out, const char *function, const char *reason)
{
    write_record(out, ICC_RECORD_INEXACT, function, strlen(function) + 1, reason);
}

void write_profile_end(Output *out, const Tally *tally)
{
    visit_reasons(tally, write_reason, out);
    const IccEndRecord record = {(uint64_t)tally->total};
    write_record(out, ICC_RECORD_END, &record, sizeof record, NULL);
}
