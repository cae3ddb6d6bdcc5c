/* Adds the counters, gates and hooks, and says in spans what each address then stands for. */
#include "asmrewrite/edit/builder.h"

#include <stdio.h>
#include <stdlib.h>

static const Span outside = {ICC_OUTSIDE, 0, .step = NO_INDEX};

static Span start_of(const Block *block)
{
    return (Span){ICC_BLOCK_START(block->number), block->first_number, .step = block->step};
}

static Span end_of(const Block *block)
{
    return (Span){ICC_BLOCK_END(block->number),
                  block->first_number + block->instruction_end - block->first_instruction,
                  .step = block->step};
}

static const Edge *edge_at(const Builder *builder, uint32_t edge)
{
    return edge == NO_INDEX ? NULL : &builder->editor.unit->edges.at[edge];
}

static bool is_counted(const Edge *edge)
{
    return edge && edge->counter != NO_INDEX;
}

static Label address_of(const Builder *builder, uint32_t counter)
{
    return numbered_label(builder->counters.name, counter * (uint32_t)sizeof(uint64_t));
}

/* `after` holds from the moment that the counter changes. */
static void add_counter(Builder *builder, uint32_t counter, RegisterSet live, Span after)
{
    const Label address = address_of(builder, counter);
    const int32_t weight = weight_of(builder->editor.unit, counter);
    add_bump(builder, address.name, 1, live, after, (IccPending){.instructions = weight});
    add_to_total(builder, weight, live, after);
}

static void enter_loop(Builder *builder, Span inside)
{
    const IccInduction stride = stride_of(builder->program, inside.step);
    const Label entry = address_of(builder, stride.entry);
    mark_trips(builder, inside.step);
    builder->target->emit_loop_entry(edit_code(&builder->editor), &stride, entry.name);
    start_span(&builder->editor, inside);
}

static void leave_loop(Builder *builder, RegisterSet live, Span inside)
{
    Editor *editor = &builder->editor;
    const IccInduction stride = stride_of(builder->program, inside.step);
    const Label entry = address_of(builder, stride.entry);
    const Label counter = address_of(builder, stride.counter);
    pay_for_trips(builder, live, inside);
    const Site site = site_at_cursor(builder, live);
    edit_code(editor);
    if (builder->target->measure_loop(&site, &stride, entry.name)) {
        inside.has_paid = inside.holds_distance = true;
        start_span(editor, inside);
        edit_code(editor);
    }
    builder->target->count_loop(&site, &stride, counter.name);
    start_span(editor, (Span){inside.node, inside.instruction, .step = NO_INDEX});
    const size_t length = site.out->length;
    builder->target->end_loop(&site, &stride);
    if (site.out->length != length)
        edit_code(editor);
}

static uint32_t step_at(const Builder *builder, uint32_t block)
{
    return block == NO_INDEX ? NO_INDEX : builder->program->blocks.at[block].step;
}

/* Whether anything is added between `block` and its successor `to`. */
static bool has_edge_code(const Builder *builder, const Block *block, uint32_t edge, uint32_t to)
{
    return is_counted(edge_at(builder, edge)) ||
           (to != NO_INDEX && block->step != step_at(builder, to));
}

/* Settles with the loop that is left, counts the edge, and opens the loop that is entered. */
static void add_edge_code(Builder *builder, const Block *block, uint32_t edge_number, uint32_t to)
{
    const Program *program = builder->program;
    const Edge *edge = edge_at(builder, edge_number);
    const Span from = edge->arc.kind == ICC_EDGE_RESUME
                          ? (Span){edge->arc.from, 0, .step = NO_INDEX}
                          : end_of(block);
    const Span end = edge->arc.to == ICC_OUTSIDE ? outside : start_of(&program->blocks.at[to]);
    const uint32_t kept = from.step == end.step ? from.step : NO_INDEX;
    const RegisterSet live = to == NO_INDEX ? builder->target->everything
                                            : first_of(program, &program->blocks.at[to])->live;
    if (from.step != end.step)
        builder->onward = NULL; /* no check may jump over a transfer */
    start_span(&builder->editor, from);
    if (from.step != kept)
        leave_loop(builder, live, from);
    if (is_counted(edge))
        add_counter(builder, edge->counter, live, (Span){end.node, end.instruction, .step = kept});
    if (end.step != kept)
        enter_loop(builder, end);
}

static bool has_taken_code(const Builder *builder, const Block *block)
{
    return has_edge_code(builder, block, block->taken_edge, block->taken);
}

void add_taken_code(Builder *builder, const Block *block, const Label *destination)
{
    builder->onward = destination;
    if (has_taken_code(builder, block))
        add_edge_code(builder, block, block->taken_edge, block->taken);
    builder->onward = NULL;
    builder->target->emit_jump(edit_code(&builder->editor), destination->name);
}

/* Inside a block */

static bool is_rewritten(const Builder *builder, const Block *block)
{
    const Instruction *last = last_of(builder->program, block);
    return last->target != NO_INDEX &&
           (last->needs_new_target || last->facts.is_short_branch ||
            loops_to_function_start(builder->program, block) ||
            (last->facts.control == CONTROL_BRANCH && has_taken_code(builder, block)));
}

static void rewrite_branch(Builder *builder, const Block *block)
{
    Editor *editor = &builder->editor;
    const Target *target = builder->target;
    const Instruction *branch = last_of(builder->program, block);
    const Label destination = loops_to_function_start(builder->program, block)
                                  ? numbered_label(BODY_LABEL, block->taken)
                                  : numbered_label(TARGET_LABEL, branch->target);
    edit_instead_of(editor, branch);
    if (!branch->facts.is_short_branch &&
        (branch->facts.control != CONTROL_BRANCH || !has_taken_code(builder, block))) {
        target->emit_branch(edit_code(editor), &branch->facts, destination.name);
        return;
    }
    const Stub stub = {new_label(editor), destination, editor->frame,
                       editor->lag,       block,       {.span = end_of(block)}};
    if (!branch->facts.is_short_branch && block->taken_share < 0.5F && has_home_for_stub(builder)) {
        target->emit_branch(edit_code(editor), &branch->facts, stub.label.name);
        VEC_PUSH(builder->stubs, stub);
        return;
    }
    const Label not_taken = new_label(editor);
    if (!target->emit_opposite_branch(edit_code(editor), &branch->facts, not_taken.name)) {
        target->emit_branch(edit_code(editor), &branch->facts, stub.label.name);
        start_span(editor, end_of(block));
        target->emit_jump(edit_code(editor), not_taken.name);
        define_label(editor, &stub.label);
    }
    start_span(editor, end_of(block));
    add_taken_code(builder, block, &destination);
    define_label(editor, &not_taken);
}

static void label_if_needed(Editor *editor, uint32_t instruction)
{
    if (!editor->program->instructions.at[instruction].needs_label)
        return;
    const Label label = numbered_label(TARGET_LABEL, instruction);
    define_label(editor, &label);
}

/* Whether the next instruction's address still follows from this one's length. */
static bool keeps_length(const Program *program, const Instruction *instruction)
{
    const Piece *piece = &program->pieces.at[instruction->last_piece];
    return !instruction->is_padding && !instruction[1].is_padding && !instruction[1].follows_gap &&
           !(instruction->handwritten && piece->reference_count);
}

typedef struct {
    Span at;
    bool wants_opening, wants_span;
} Progress;

/* What comes before all else in a block, as soon as there is room. */
static void add_opening(Builder *builder, const Block *block, RegisterSet live, Span span)
{
    const bool is_compiled = !first_of(builder->program, block)->handwritten;
    if (block->is_gated)
        add_tested_hook(builder,
                        (HookCall){HOOK_GATE, live & ~(is_compiled ? builder->target->flags : 0),
                                   .span = span});
    if (builder->program->job->modes.call_graph)
        follow_calls_at_start(builder, live, span);
}

static void add_before(Builder *builder, const Block *block, uint32_t index, Progress *progress)
{
    Editor *editor = &builder->editor;
    const Instruction *instruction = &builder->program->instructions.at[index];
    edit_before(editor, instruction);
    label_if_needed(editor, index);
    const size_t added = builder->program->added_text.length;
    if (progress->wants_opening && instruction->open_before && !instruction->glued) {
        add_opening(builder, block, instruction->live, progress->at);
        progress->wants_opening = false;
    }
    if (block->counter != NO_INDEX && !has_own_step(block) && block->spot == index) {
        start_span(editor, progress->at);
        progress->at.node = ICC_BLOCK_END(block->number);
        add_counter(builder, block->counter, instruction->live, progress->at);
    }
    if (keeps_total(builder->program))
        keep_total_before(builder, index, progress->at);
    if (builder->program->job->modes.call_graph && instruction == last_of(builder->program, block))
        follow_calls_at_end(builder, progress->at);
    if (instruction->facts.control == CONTROL_SYSCALL) {
        start_span(editor, progress->at);
        const Site site = site_at_cursor(builder, instruction->live);
        const Label label = new_label(editor);
        edit_code(editor);
        editor->program->names_runtime = true;
        builder->target->emit_syscall_hook(&site, &instruction->facts, label.name);
    }
    if (instruction->facts.control == CONTROL_JUMP && has_taken_code(builder, block)) {
        start_span(editor, progress->at);
        progress->at.step = step_at(builder, block->taken);
        enter_loop(builder, progress->at);
    }
    progress->wants_span |= builder->program->added_text.length != added;
}

static void pass_instruction(Builder *builder, const Block *block, uint32_t index,
                             Progress *progress)
{
    Editor *editor = &builder->editor;
    const Instruction *instruction = &builder->program->instructions.at[index];
    Span *at = &progress->at;
    if (progress->wants_span && instruction->open_before)
        start_span(editor,
                   (Span){at->node,
                          at->instruction | (instruction->is_padding ? 0 : ICC_RANGE_ORIGINAL),
                          .step = at->step});
    pass_original(editor);
    at->instruction++;
    if (index == block->step) {
        at->node = ICC_BLOCK_END(block->number);
        editor->lag.instructions += block->pays_late ? 0 : weight_of(editor->unit, block->counter);
    }
    progress->wants_span = index + 1 < block->instruction_end &&
                           (index == block->step || !keeps_length(builder->program, instruction));
    if (progress->wants_span && instruction->open_after) {
        edit_after(editor, instruction);
        start_span(editor, *at);
        if (instruction[1].follows_gap)
            pass_original(editor);
    }
}

/* What a thread is about to run, if it is found just after `last` and all that was added to it. */
static Span span_after(const Program *program, const Instruction *last)
{
    const Section *section = &program->sections.at[place_of(program, last).section];
    if (last + 1 == program->instructions.at + section->instruction_end ||
        last[1].block == NO_INDEX)
        return outside;
    return start_of(&program->blocks.at[last[1].block]);
}

/* Code for the way on goes before the padding at a block's end, which aligns what follows. */
static uint32_t start_of_padding(const Program *program, const Block *block)
{
    uint32_t start = block->instruction_end;
    while (start > block->first_instruction && program->instructions.at[start - 1].is_padding &&
           (block->counter == NO_INDEX || start > block->spot))
        start--;
    return start < block->instruction_end && program->instructions.at[start].open_before &&
                   block->next != NO_INDEX
               ? start
               : block->instruction_end;
}

static void add_to_block(Builder *builder, const Block *block)
{
    const Program *program = builder->program;
    Editor *editor = &builder->editor;
    const Instruction *last = last_of(program, block);
    const bool has_next_code =
        !is_pinned_trap(last) && has_edge_code(builder, block, block->next_edge, block->next);
    const uint32_t padding =
        has_next_code ? start_of_padding(program, block) : block->instruction_end;
    Progress progress = {start_of(block), true, true};
    builder->block = block;
    for (uint32_t i = block->first_instruction; i < block->instruction_end && i <= padding; i++) {
        add_before(builder, block, i, &progress);
        if (i < padding)
            pass_instruction(builder, block, i, &progress);
    }
    editor->lag = (IccPending){0};
    if (is_rewritten(builder, block))
        rewrite_branch(builder, block);
    if (!last->open_after)
        return;

    if (padding == block->instruction_end)
        edit_after(editor, last);
    if (progress.wants_opening && last->falls && last->facts.control == CONTROL_NONE &&
        !last->glued_after)
        add_opening(builder, block, live_at_next(program, block), end_of(block));
    if (program->job->modes.call_graph)
        follow_calls_after_end(builder);
    if (has_next_code)
        add_edge_code(builder, block, block->next_edge, block->next);
    add_stubs(builder);
    start_span(editor, span_after(program, last));
    if (padding < block->instruction_end)
        pass_original(editor);
}

static void add_to_function(Builder *builder, const Function *function)
{
    const Program *program = builder->program;
    Editor *editor = &builder->editor;
    for (uint32_t i = function->first_instruction;
         function->uncounted && i < function->instruction_end; i++) {
        edit_before(editor, &program->instructions.at[i]);
        label_if_needed(editor, i);
        pass_original(editor);
    }
    for (uint32_t i = function->first_block; i < function->block_end; i++) {
        const Block *block = &program->blocks.at[i];
        if (i == function->first_block) {
            builder->home = block;
            builder->function_end = program->blocks.at + function->block_end;
            find_last_home(builder);
        }
        if (first_of(program, block)->follows_gap)
            pass_original(editor);
        realign_loop(editor, block);
        add_to_block(builder, block);
    }
}

static void add_to_section(Builder *builder, uint32_t index)
{
    Editor *editor = &builder->editor;
    const Section *section = &builder->program->sections.at[index];
    edit_before_piece(editor, section->pieces.at[0]);
    /* The code keeps its plan from the linker's garbage collection. */
    buffer_format(edit_notes(editor), REGION_LABEL "%u:\n.reloc ., %s, " PLAN_LABEL "%u\n", index,
                  builder->target->no_relocation, builder->unit);
    pass_original(editor);
    start_span(editor, outside);
    for (uint32_t i = section->first_function; i < section->function_end; i++)
        add_to_function(builder, &builder->program->functions.at[i]);
    edit_after_piece(editor, VEC_LAST(section->pieces));
    buffer_format(edit_notes(editor), REGION_END_LABEL "%u:\n", index);
    VEC_PUSH(editor->unit->region_ends, editor->unit->spans.count);
}

void instrument(Program *program)
{
    enum {
        TEXT_PER_BLOCK = 160
    };
    Builder builder = {{.program = program}, program, .target = program->target};
    VEC_RESERVE(program->edits, 3 * program->blocks.count);
    buffer_reserve(&program->added_text, (size_t)TEXT_PER_BLOCK * program->blocks.count / 2);
    VEC_EACH(block, program->blocks) {
        builder.editor.unit = unit_of(program, block);
        if (is_rewritten(&builder, block))
            program->instructions.at[last_of(program, block)->target].needs_label = true;
    }
    for (; builder.unit < program->units.count; builder.unit++) {
        builder.editor.unit = &program->units.at[builder.unit];
        snprintf(builder.counters.name, sizeof builder.counters.name, COUNTERS_LABEL "%u+",
                 builder.unit);
        VEC_RESERVE(builder.editor.unit->spans, 3 * builder.editor.unit->blocks.count);
        VEC_RESERVE(builder.editor.unit->span_trips, 3 * builder.editor.unit->blocks.count);
        VEC_RESERVE(builder.editor.unit->span_labels, 3 * builder.editor.unit->blocks.count);
        VEC_EACH(section, builder.editor.unit->sections)
            add_to_section(&builder, *section);
    }
    free(builder.stubs.at);
    free(builder.late_stubs.at);
}
