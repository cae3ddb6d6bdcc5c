/* Writes the plans of format/plan.h, and makes room for the counters. */
#include "asmrewrite/emit/describe.h"
#include "asmrewrite/graph/graph.h"
#include "asmrewrite/text/quote.h"

#include <stdlib.h>

enum {
    VALUES_PER_LINE = 16
};

static void add_bytes(Buffer *out, const void *bytes, size_t size)
{
    enum {
        BYTES_PER_LINE = 256
    };
    for (size_t done = 0; done < size; done += BYTES_PER_LINE) {
        const size_t length = size - done < BYTES_PER_LINE ? size - done : BYTES_PER_LINE;
        buffer_add_string(out, "\t.ascii ");
        add_quoted(out, (Text){(const char *)bytes + done, length});
        buffer_add_string(out, "\n");
    }
}

/* A section of its own, or in the code's group, lives and dies with the code. */
static void open_section(Buffer *out, const char *name, const char *flags, const char *type,
                         const Section *code, uint32_t unit)
{
    const char *group = code ? code->group : NULL;
    buffer_format(out, "\t.section %s,\"%s%s\",@%s", name, flags, group ? "G" : "", type);
    if (group) {
        buffer_add_string(out, ",");
        add_quoted(out, text_of(group));
        buffer_add_string(out, code->is_comdat ? ",comdat" : "");
    } else {
        buffer_format(out, ",unique,%u", unit + 1);
    }
    buffer_add_string(out, "\n\t.balign 8\n");
}

static IccTable lay_out(uint32_t *size, uint32_t count, size_t entry_size)
{
    const IccTable table = {*size, count};
    *size += (uint32_t)(count * entry_size);
    return table;
}

static void add_regions(Buffer *out, const Unit *unit)
{
    for (uint32_t region = 0, span = 0; region < unit->sections.count; region++) {
        for (uint32_t column = 0; span < unit->region_ends.at[region]; span++, column++) {
            buffer_add_string(out,
                              column % VALUES_PER_LINE ? "," SPAN_LABEL : "\n\t.long " SPAN_LABEL);
            buffer_add_number(out, unit->span_labels.at[span]);
            buffer_add_string(out, "-" REGION_LABEL);
            buffer_add_number(out, unit->sections.at[region]);
        }
    }
    for (uint32_t region = 0, first = 0; region < unit->sections.count; region++) {
        const uint32_t section = unit->sections.at[region], end = unit->region_ends.at[region];
        buffer_format(out,
                      "\n\t.long " REGION_LABEL "%u-., " REGION_END_LABEL "%u-" REGION_LABEL
                      "%u, %u, %u",
                      section, section, section, first, end - first);
        first = end;
    }
    buffer_add_string(out, "\n");
}

typedef VEC(IccInduction) Strides;

static int by_counter(const void *left, const void *right)
{
    const IccInduction *a = left, *b = right;
    if (a->counter != b->counter)
        return a->counter < b->counter ? -1 : 1;
    return (a->first_range > b->first_range) - (a->first_range < b->first_range);
}

static Strides strides_of(const Program *program, const Unit *unit)
{
    Strides strides = {0};
    const OwedTrips *owed = unit->span_trips.at;
    for (uint32_t i = 0; i < unit->span_trips.count; i++) {
        if (owed[i].step == NO_INDEX)
            continue;
        if (!strides.count || owed[i].step != owed[i - 1].step ||
            owed[i].holds_distance != owed[i - 1].holds_distance) {
            VEC_PUSH(strides, stride_of(program, owed[i].step));
            VEC_LAST(strides).holds_distance = owed[i].holds_distance;
            VEC_LAST(strides).first_range = i;
        }
        VEC_LAST(strides).range_count++;
    }
    if (strides.count)
        qsort(strides.at, strides.count, sizeof *strides.at, by_counter);
    return strides;
}

static void add_plan(Buffer *out, const Program *program, const Unit *unit, uint32_t number,
                     uint32_t flags, Text description)
{
    IccPlan plan = {ICC_PLAN_MAGIC, ICC_PLAN_VERSION, sizeof plan, .flags = flags};
    plan.counted = lay_out(&plan.size, unit->counted.count, sizeof(uint32_t));
    plan.derived = lay_out(&plan.size, unit->derived.count, sizeof(uint32_t));
    plan.ranges = lay_out(&plan.size, unit->spans.count, sizeof(IccRange));
    const Strides strides = strides_of(program, unit);
    plan.inductions = lay_out(&plan.size, strides.count, sizeof(IccInduction));
    plan.pending = lay_out(&plan.size, unit->span_lags.count, sizeof(IccPending));
    plan.range_offsets = lay_out(&plan.size, unit->spans.count, sizeof(uint32_t));
    plan.sections = lay_out(&plan.size, unit->sections.count, sizeof(IccCodeSection));
    plan.unit = (plan.size + 7) & ~7U;
    plan.size = plan.unit + (uint32_t)description.length;

    buffer_format(out, PLAN_LABEL "%u:\n", number);
    add_bytes(out, &plan, offsetof(IccPlan, counters));
    buffer_format(out, "\t.long " COUNTERS_LABEL "%u-., " ICC_SYMBOL_LINK_GUARD "-.\n", number);
    add_bytes(out, unit->counted.at, unit->counted.count * sizeof(uint32_t));
    add_bytes(out, unit->derived.at, unit->derived.count * sizeof(uint32_t));
    add_bytes(out, unit->spans.at, unit->spans.count * sizeof(IccRange));
    add_bytes(out, strides.at, strides.count * sizeof(IccInduction));
    free(strides.at);
    add_bytes(out, unit->span_lags.at, unit->span_lags.count * sizeof(IccPending));
    add_regions(out, unit);
    buffer_add_string(out, "\t.balign 8\n");
    add_bytes(out, description.at, description.length);
}

static void add_counters(Buffer *out, const Section *code, uint32_t number, uint32_t count)
{
    open_section(out, ICC_COUNTER_SECTION, "aw", "nobits", code, number);
    buffer_format(out, COUNTERS_LABEL "%u:\n\t.zero %zu\n", number,
                  (count ? count : 1) * sizeof(uint64_t));
}

static void add_preamble(const Program *program, Buffer *out)
{
    buffer_format(out, "\t%s\n\t.hidden " ICC_SYMBOL_LINK_GUARD "\n", program->target->own_syntax);
}

/* Declaring a symbol is enough to make the linker look for it, so only those in use are. */
static void hide_runtime_symbols(const Program *program, Buffer *out)
{
    static const char *const names[] = {ICC_SYMBOL_CHECKS_ENTRIES, ICC_SYMBOL_ENTER,
                                        ICC_SYMBOL_SYSCALL, ICC_SYMBOL_LEGACY_SYSCALL};
    const Text added = buffer_text(&program->added_text);
    for (size_t i = 0; i < COUNT_OF(names) && program->names_runtime; i++)
        if (memmem(added.at, added.length, names[i], strlen(names[i])))
            buffer_format(out, "\t.hidden %s\n", names[i]);
    if (keeps_total(program))
        buffer_add_string(out, "\t.hidden " ICC_SYMBOL_TOTAL ", " ICC_SYMBOL_EXECUTABLE_TOTAL
                               ", " ICC_SYMBOL_ARRIVE ", " ICC_SYMBOL_ARRIVE_FAR
                               ", " ICC_SYMBOL_RETURN ", " ICC_SYMBOL_RETURN_FAR
                               ", " ICC_SYMBOL_RESUME_FAR ", " ICC_SYMBOL_SPEND_FAR
                               ", " ICC_SYMBOL_FRAME ", " ICC_SYMBOL_JUMP "\n");
}

static uint32_t flags_of_plans(const Program *program)
{
    const RewriteJob *job = program->job;
    return (job->position_independent || !job->from_compiler ? ICC_PLAN_ENTRY_CHECKS : 0U) |
           (keeps_total(program) ? ICC_PLAN_TOTAL : 0U) |
           (job->modes.call_graph ? ICC_PLAN_CALL_GRAPH : 0U) |
           (job->modes.budget ? ICC_PLAN_BUDGET : 0U);
}

void emit_plans(const Program *program, Buffer *out)
{
    if (!program->units.count)
        return;
    Links links = {0};
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        const Symbol *symbol = &program->symbols.at[i];
        if (symbol->is_global && symbol->section != NO_INDEX)
            VEC_PUSH(links, (Link){program->sections.at[symbol->section].unit, i});
    }
    const Neighbours exports = successors_in(&links, program->units.count);

    add_preamble(program, out);
    hide_runtime_symbols(program, out);
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Unit *unit = &program->units.at[i];
        const Section *code = &program->sections.at[unit->sections.at[0]];
        const Buffer description = describe_unit(program, unit, exports.at + exports.first[i],
                                                 exports.at + exports.first[i + 1]);
        add_counters(out, code, i, unit->word_count);
        open_section(out, ICC_PLAN_SECTION, "a", "progbits", code, i);
        add_plan(out, program, unit, i, flags_of_plans(program), buffer_text(&description));
        free(description.at);
    }
    neighbours_free(&exports);
    free(links.at);
}

void emit_uncounted_plan(const Program *program, const char *reason, Buffer *out)
{
    const Buffer description = describe_uncounted_file(program, reason);
    add_preamble(program, out);
    add_counters(out, NULL, 0, 0);
    /* No code refers to this plan, so it asks the linker to retain it. */
    open_section(out, ICC_PLAN_SECTION, "aR", "progbits", NULL, 0);
    add_plan(out, program, &(Unit){0}, 0, ICC_PLAN_ENTRY_CHECKS, buffer_text(&description));
    buffer_add_string(out, "\t.text\n");
    free(description.at);
}
