#include "asmrewrite/decode/functions.h"

#include <stdlib.h>

typedef VEC(const Symbol *) Starts;

/* Of several names for one place, the lowest rank is shown. */
static int rank_of(const Symbol *symbol)
{
    return (symbol->type == STT_FUNC        ? 0
            : symbol->type == STT_GNU_IFUNC ? 2
                                            : 4) +
           !symbol->is_global;
}

static int by_place(const void *left, const void *right)
{
    const Symbol *a = *(const Symbol *const *)left, *b = *(const Symbol *const *)right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b) : (a > b) - (a < b);
}

/* Hand-written functions often have no .type. */
static bool may_start_function(const Program *program, const Symbol *symbol)
{
    if (symbol->type != STT_NOTYPE && !is_function_symbol(symbol))
        return false;
    const uint32_t index =
        instruction_at(program, (SectionOffset){symbol->section, symbol->offset});
    if (index == NO_INDEX || text_starts(text_of(symbol->name), ".L"))
        return false;
    const Instruction *first = &program->instructions.at[index];
    return is_function_symbol(symbol) || symbol->is_global || symbol->size || first->is_called;
}

static Starts find_starts(const Program *program)
{
    Starts starts = {0};
    VEC_EACH(symbol, program->symbols)
        if (may_start_function(program, symbol))
            VEC_PUSH(starts, symbol);
    if (starts.count)
        qsort(starts.at, starts.count, sizeof(const Symbol *), by_place);
    return starts;
}

static void add_nameless(Program *program, uint32_t section, uint32_t offset)
{
    VEC_PUSH(program->functions,
             (Function){.name = format_string("(%s)", program->sections.at[section].name),
                        .section = section,
                        .offset = offset});
}

/* Ends the last function where its size says, and covers the rest of the way to `offset`. */
static void reach(Program *program, uint32_t offset)
{
    Function *last = &VEC_LAST(program->functions);
    if (last->size && last->size < offset - last->offset)
        add_nameless(program, last->section, last->offset + last->size);
    last = &VEC_LAST(program->functions);
    last->size = offset - last->offset;
}

static void add_start(Program *program, const Symbol *symbol)
{
    const Function *last = &VEC_LAST(program->functions);
    if (!last->has_symbol || last->offset != symbol->offset) {
        if (!is_function_symbol(symbol) && symbol->offset - last->offset < last->size)
            return;
        reach(program, symbol->offset);
        VEC_PUSH(program->functions, (Function){.name = symbol->name,
                                                .section = symbol->section,
                                                .offset = symbol->offset,
                                                .has_symbol = true,
                                                .is_cold_part = strstr(symbol->name, ".cold") ||
                                                                strstr(symbol->name, ".__part.")});
    }
    Function *function = &VEC_LAST(program->functions);
    function->size = symbol->size > function->size ? symbol->size : function->size;
    function->is_typed |= is_function_symbol(symbol);
    function->is_global |= symbol->is_global;
    function->is_resolver |= symbol->type == STT_GNU_IFUNC;
}

static void share_out_instructions(Program *program, const Section *section)
{
    uint32_t next = section->first_instruction;
    for (uint32_t i = section->first_function; i < section->function_end; i++) {
        Function *function = &program->functions.at[i];
        function->first_instruction = next;
        for (; next < section->instruction_end &&
               program->instructions.at[next].offset - function->offset < function->size;
             next++)
            program->instructions.at[next].function = i;
        function->instruction_end = next;
        if (function->first_instruction < next &&
            !program->instructions.at[function->first_instruction].open_before)
            function->uncounted = "it starts in the middle of a statement";
    }
}

static Function *function_over(const Program *program, SectionOffset place)
{
    const Section *section = &program->sections.at[place.section];
    uint32_t low = section->first_function, high = section->function_end;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (program->functions.at[middle].offset <= place.offset)
            low = middle;
        else
            high = middle;
    }
    return &program->functions.at[low];
}

/* A computed address may pass on to the functions that follow at a fixed spacing. */
static void leave_row_uncounted(const Program *program, bool *is_in_row, Function *first,
                                const char *reason)
{
    const Function *all = program->functions.at;
    const Function *end = all + program->sections.at[first->section].function_end;
    uint32_t spacing = 0, offset = first->offset;
    is_in_row[first - all] = true;
    for (Function *next = first + 1; next < end; next++) {
        if (!next->has_symbol)
            continue;
        const Instruction *start = &program->instructions.at[next->first_instruction];
        const bool keeps_spacing = spacing ? next->offset - offset == spacing
                                           : start->follows_gap || next->size == next[-1].size;
        if (!keeps_spacing || !start->handwritten || start->is_called || is_in_row[next - all])
            return;
        spacing = next->offset - offset;
        offset = next->offset;
        next->uncounted = reason;
        is_in_row[next - all] = true;
    }
}

/* A function left as it is cannot follow a target that moves. */
static bool jumps_out_by_distance(const Program *program, const Instruction *branch)
{
    const Function *function = &program->functions.at[branch->function];
    return function->uncounted && branch->needs_new_target &&
           function_over(program, destination_of(program, branch).place) != function;
}

void find_functions(Program *program, const Hazards *hazards)
{
    const Starts starts = find_starts(program);
    uint32_t next = 0;
    for (uint32_t i = 0; i < program->sections.count; i++) {
        Section *section = &program->sections.at[i];
        section->first_function = program->functions.count;
        add_nameless(program, i, 0);
        for (; next < starts.count && starts.at[next]->section == i; next++)
            add_start(program, starts.at[next]);
        reach(program, (uint32_t)section->code.length);
        section->function_end = program->functions.count;
        share_out_instructions(program, section);
    }
    free(starts.at);

    bool *is_in_row = NEW(bool, program->functions.count);
    VEC_EACH(hazard, *hazards) {
        Function *function = function_over(program, hazard->place);
        if (hazard->starts_row && !is_in_row[function - program->functions.at])
            leave_row_uncounted(program, is_in_row, function, hazard->reason);
        function->uncounted = function->uncounted ? function->uncounted : hazard->reason;
    }
    free(is_in_row);
}

bool check_uncounted_functions(Program *program)
{
    VEC_EACH(instruction, program->instructions)
        if (jumps_out_by_distance(program, instruction))
            return fail(program, "it jumps from one function to another by distance");
    return true;
}
