#include "asmrewrite/emit/plans.h"

#include "asmrewrite/emit/describe.h"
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

static void add_sections(Buffer *out, const Unit *unit, const UnitRanges *ranges)
{
    for (uint32_t i = 0, range = 0; i < unit->sections.count; i++) {
        for (uint32_t column = 0; range < ranges->section_ends.at[i]; range++, column++) {
            buffer_add_string(out, column % VALUES_PER_LINE ? "," RANGE_LABEL
                                                            : "\n\t.long " RANGE_LABEL);
            buffer_add_number(out, ranges->starts.at[range].label);
            buffer_add_string(out, "-" SECTION_LABEL);
            buffer_add_number(out, unit->sections.at[i]);
        }
    }
    for (uint32_t i = 0, first = 0; i < unit->sections.count; i++) {
        const uint32_t section = unit->sections.at[i], end = ranges->section_ends.at[i];
        buffer_format(out,
                      "\n\t.long " SECTION_LABEL "%u-., " SECTION_END_LABEL "%u-" SECTION_LABEL
                      "%u, %u, %u",
                      section, section, section, first, end - first);
        first = end;
    }
    buffer_add_string(out, "\n");
}

typedef VEC(IccInduction) Inductions;

static int by_counter(const void *left, const void *right)
{
    const IccInduction *a = left, *b = right;
    if (a->counter != b->counter)
        return a->counter < b->counter ? -1 : 1;
    return (a->first_range > b->first_range) - (a->first_range < b->first_range);
}

static Inductions inductions_of(const Instrumented *file, const UnitRanges *ranges)
{
    Inductions inductions = {0};
    const RangeStart *starts = ranges->starts.at;
    for (uint32_t i = 0; i < ranges->starts.count; i++) {
        const Range range = starts[i].range;
        if (range.step == NO_INDEX)
            continue;
        if (!inductions.count || range.step != starts[i - 1].range.step ||
            range.holds_distance != starts[i - 1].range.holds_distance) {
            VEC_PUSH(inductions, induction_of(&file->program, &file->placement, range.step));
            modes_complete_induction(file->modes, range.step, &VEC_LAST(inductions));
            VEC_LAST(inductions).holds_distance = range.holds_distance;
            VEC_LAST(inductions).first_range = i;
        }
        VEC_LAST(inductions).range_count++;
    }
    if (inductions.count)
        qsort(inductions.at, inductions.count, sizeof *inductions.at, by_counter);
    return inductions;
}

/* What one plan is made of. All zeros is one that counts nothing. */
typedef struct {
    uint32_t number, flags;
    Unit unit;
    UnitCounters counters;
    UnitRanges ranges;
    Inductions inductions;
    Buffer pending, description;
} Parts;

static void add_plan(Buffer *out, const Parts *parts)
{
    const Indexes *counted = &parts->counters.counted, *derived = &parts->counters.derived;
    const uint32_t number = parts->number, range_count = parts->ranges.starts.count;
    IccRange *ranges = NEW(IccRange, range_count);
    for (uint32_t i = 0; i < range_count; i++) {
        const Range *range = &parts->ranges.starts.at[i].range;
        ranges[i] = (IccRange){range->node, range->instruction};
    }

    IccPlan plan = {ICC_PLAN_MAGIC, ICC_PLAN_VERSION, sizeof plan, .flags = parts->flags};
    plan.counted = lay_out(&plan.size, counted->count, sizeof(uint32_t));
    plan.derived = lay_out(&plan.size, derived->count, sizeof(uint32_t));
    plan.ranges = lay_out(&plan.size, range_count, sizeof(IccRange));
    plan.inductions = lay_out(&plan.size, parts->inductions.count, sizeof(IccInduction));
    plan.pending = lay_out(&plan.size, (uint32_t)(parts->pending.length / sizeof(IccPending)),
                           sizeof(IccPending));
    plan.range_offsets = lay_out(&plan.size, range_count, sizeof(uint32_t));
    plan.sections = lay_out(&plan.size, parts->unit.sections.count, sizeof(IccCodeSection));
    plan.unit = (plan.size + 7) & ~7U;
    plan.size = plan.unit + (uint32_t)parts->description.length;

    buffer_format(out, PLAN_LABEL "%u:\n", number);
    add_bytes(out, &plan, offsetof(IccPlan, counters));
    buffer_format(out, "\t.long " COUNTERS_LABEL "%u-., " ICC_SYMBOL_LINK_GUARD "-.\n", number);
    add_bytes(out, counted->at, counted->count * sizeof(uint32_t));
    add_bytes(out, derived->at, derived->count * sizeof(uint32_t));
    add_bytes(out, ranges, range_count * sizeof(IccRange));
    add_bytes(out, parts->inductions.at, parts->inductions.count * sizeof(IccInduction));
    add_bytes(out, parts->pending.at, parts->pending.length);
    add_sections(out, &parts->unit, &parts->ranges);
    buffer_add_string(out, "\t.balign 8\n");
    add_bytes(out, parts->description.at, parts->description.length);
    free(ranges);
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
static void hide_runtime_symbols(const Edits *edits, Buffer *out)
{
    static const char *const names[] = {ICC_SYMBOL_CHECKS_ENTRIES, ICC_SYMBOL_ENTER,
                                        ICC_SYMBOL_SYSCALL, ICC_SYMBOL_LEGACY_SYSCALL};
    const Text added = buffer_text(&edits->text);
    for (size_t i = 0; i < COUNT_OF(names) && edits->calls_runtime; i++)
        if (memmem(added.at, added.length, names[i], strlen(names[i])))
            buffer_format(out, "\t.hidden %s\n", names[i]);
}

void emit_plans(const Instrumented *file, Buffer *out)
{
    const Program *program = &file->program;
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
    hide_runtime_symbols(&file->edits, out);
    modes_hide_symbols(file->modes, out);
    const bool checks_entries = program->job->position_independent || !program->job->from_compiler;
    const uint32_t flags =
        (checks_entries ? ICC_PLAN_ENTRY_CHECKS : 0U) | modes_plan_flags(file->modes);
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Unit *unit = &program->units.at[i];
        const Section *code = &program->sections.at[unit->sections.at[0]];
        const UnitRanges *ranges = &file->edits.units[i];
        const Parts parts = {i,
                             flags,
                             *unit,
                             file->placement.units[i],
                             *ranges,
                             inductions_of(file, ranges),
                             modes_pending(file->modes, i, ranges),
                             describe_unit(program, &file->inlines, unit,
                                           exports.at + exports.first[i],
                                           exports.at + exports.first[i + 1])};
        add_counters(out, code, i, parts.counters.word_count);
        open_section(out, ICC_PLAN_SECTION, "a", "progbits", code, i);
        add_plan(out, &parts);
        free(parts.inductions.at);
        free(parts.pending.at);
        free(parts.description.at);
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
    add_plan(out, &(Parts){.flags = ICC_PLAN_ENTRY_CHECKS, .description = description});
    buffer_add_string(out, "\t.text\n");
    free(description.at);
}
