#include "asmrewrite/emit/instrument.h"

#include "asmrewrite/analyse/liveness.h"
#include "asmrewrite/emit/reach.h"
#include "asmrewrite/emit/realign.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Builder builder;
    const Program *program;
    const Estimate *estimates;
    ModeState *modes;
    const BlockBase *bases; /* or null */
    BlockText *texts;
    Label counters;    /* the unit's, and a plus sign */
    bool *needs_label; /* by instruction: a rewritten branch leads to it */
} Pass;

static const Range outside = {ICC_OUTSIDE, 0, .step = NO_INDEX};

static const BlockCounter *placed(const Pass *pass, const Block *block)
{
    return &pass->builder.placement->blocks[index_of_block(pass->program, block)];
}

static uint32_t step_at(const Pass *pass, uint32_t block)
{
    return block == NO_INDEX ? NO_INDEX : pass->builder.placement->blocks[block].step;
}

static uint32_t counter_on(const Pass *pass, uint32_t edge)
{
    return edge == NO_INDEX ? NO_INDEX
                            : pass->builder.placement->units[pass->builder.unit].of_edge[edge];
}

static Range start_of(const Pass *pass, const Block *block)
{
    return (Range){ICC_BLOCK_START(block->number), block->first_number,
                   .step = placed(pass, block)->step};
}

static Range end_of(const Pass *pass, const Block *block)
{
    return (Range){ICC_BLOCK_END(block->number), block->first_number + length_of(block),
                   .step = placed(pass, block)->step};
}

static Label address_of(const Pass *pass, uint32_t counter)
{
    return numbered_label(pass->counters.name, counter * (uint32_t)sizeof(uint64_t));
}

static Base base_of(const Pass *pass, const Block *block, bool is_held)
{
    return is_held ? (Base){pass->counters.name,
                            pass->bases[index_of_block(pass->program, block)].offset}
                   : (Base){0};
}

/* Unless it is held already, or there is no room for it. */
static void fetch_base(Pass *pass, const Block *block, RegisterSet live)
{
    Builder *builder = &pass->builder;
    if (!pass->bases || builder->base.counters || !builder->target->has_room_for_base(live))
        return;
    const Site site = open_site(builder, live);
    builder->base = base_of(pass, block, true);
    builder->target->emit_base(&site, builder->base);
    close_site(builder);
}

/* `after` holds from the moment that the counter changes. */
static void add_counter(Pass *pass, uint32_t counter, RegisterSet live, Range after)
{
    Builder *builder = &pass->builder;
    const Label address = address_of(pass, counter);
    modes_before_counter(pass->modes, builder, counter);
    add_increment(builder, address.name, 1, live, after);
    modes_after_counter(pass->modes, builder, counter, live, after);
}

static void enter_loop(Pass *pass, RegisterSet live, Range inside)
{
    Builder *builder = &pass->builder;
    const IccInduction induction = induction_of(pass->program, builder->placement, inside.step);
    const Label entry = address_of(pass, induction.entry);
    modes_at_loop_entry(pass->modes, builder, inside.step);
    if (induction.entry) {
        const Site site = open_site(builder, live);
        builder->target->emit_loop_entry(&site, &induction, entry.name);
        close_site(builder);
    }
    start_range(&builder->editor, inside);
}

static void leave_loop(Pass *pass, RegisterSet live, Range inside)
{
    Builder *builder = &pass->builder;
    const IccInduction induction = induction_of(pass->program, builder->placement, inside.step);
    const Label entry = address_of(pass, induction.entry);
    const Label counter = address_of(pass, induction.counter);
    modes_at_loop_exit(pass->modes, builder, live, inside);
    const Site site = open_site(builder, live);
    const LoopExit effects =
        builder->target->emit_loop_exit(&site, &induction, entry.name, counter.name);
    inside.has_paid = inside.holds_distance = true;
    if (effects.overwritten)
        take_effect(builder, effects.overwritten, inside);
    take_effect(builder, effects.counted,
                (Range){inside.node, inside.instruction, .step = NO_INDEX});
    close_site(builder);
}

/* Whether anything is added between `block` and its successor `to`. */
static bool has_edge_code(const Pass *pass, const Block *block, uint32_t edge, uint32_t to)
{
    return counter_on(pass, edge) != NO_INDEX ||
           (to != NO_INDEX &&
            has_loop_code(placed(pass, block), &pass->builder.placement->blocks[to],
                          pass->program->room));
}

/* Settles with the loop that is left, counts the edge, and opens the loop that is entered. */
static void add_edge_code(Pass *pass, const Block *block, uint32_t edge, uint32_t to)
{
    Builder *builder = &pass->builder;
    const Block *blocks = pass->program->blocks.at;
    const IccEdge *arc = &unit_of(pass->program, block)->edges.at[edge].way;
    const Range from = arc->kind == ICC_EDGE_RESUME ? (Range){arc->from, 0, .step = NO_INDEX}
                                                    : end_of(pass, block);
    const Range end = arc->to == ICC_OUTSIDE ? outside : start_of(pass, &blocks[to]);
    const uint32_t kept = from.step == end.step ? from.step : NO_INDEX;
    const RegisterSet live =
        to == NO_INDEX ? builder->target->everything : builder->live[blocks[to].first_instruction];
    if (from.step != end.step)
        builder->onward = NULL; /* no check may jump over a transfer */
    start_range(&builder->editor, from);
    fetch_base(pass, block, live);
    if (from.step != kept)
        leave_loop(pass, live, from);
    if (counter_on(pass, edge) != NO_INDEX)
        add_counter(pass, counter_on(pass, edge), live,
                    (Range){end.node, end.instruction, .step = kept});
    if (end.step != kept)
        enter_loop(pass, live, end);
}

static bool has_taken_code(const Pass *pass, const Block *block)
{
    return has_edge_code(pass, block, block->taken_edge, block->taken);
}

static void add_taken_code(Builder *builder, const Detour *detour)
{
    (void)builder;
    const Block *block = detour->branch;
    if (has_taken_code(detour->context, block))
        add_edge_code(detour->context, block, block->taken_edge, block->taken);
}

/* Inside a block */

static BlockText *text_of_block(const Pass *pass, const Block *block)
{
    return &pass->texts[index_of_block(pass->program, block)];
}

static bool is_rewritten(const Pass *pass, const Block *block)
{
    const Instruction *last = last_of(pass->program, block);
    Label unused;
    return last->target != NO_INDEX &&
           (last->needs_new_target || last->facts.is_short_branch ||
            text_of_block(pass, block)->is_far || modes_redirect(pass->modes, block, &unused) ||
            (last->facts.control == CONTROL_BRANCH && has_taken_code(pass, block)));
}

static void rewrite_branch(Pass *pass, const Block *block)
{
    Editor *editor = &pass->builder.editor;
    const Target *target = pass->builder.target;
    const Instruction *branch = last_of(pass->program, block);
    Label destination = numbered_label(TARGET_LABEL, branch->target);
    modes_redirect(pass->modes, block, &destination);
    edit_instead_of(editor, branch);
    BlockText *text = text_of_block(pass, block);
    const bool reaches = !branch->facts.is_short_branch && !text->is_far;
    if (reaches && (branch->facts.control != CONTROL_BRANCH || !has_taken_code(pass, block))) {
        target->emit_branch(edit_code(editor), &branch->facts, destination.name);
        return;
    }
    const Stub stub = {new_label(editor),
                       destination,
                       editor->frame,
                       editor->pending,
                       {add_taken_code, .range = end_of(pass, block), block, pass},
                       pass->builder.base};
    const bool is_seldom_taken =
        pass->estimates[index_of_block(pass->program, block)].taken_share < 0.5F;
    if (reaches && is_seldom_taken && has_home_for_stub(&pass->builder)) {
        text->stub_home = index_of_block(pass->program, pass->builder.home);
        target->emit_branch(edit_code(editor), &branch->facts, stub.label.name);
        VEC_PUSH(pass->builder.stubs, stub);
        return;
    }
    const Label not_taken = new_label(editor);
    if (!target->emit_opposite_branch(edit_code(editor), &branch->facts, not_taken.name)) {
        target->emit_branch(edit_code(editor), &branch->facts, stub.label.name);
        start_range(editor, end_of(pass, block));
        target->emit_jump(edit_code(editor), not_taken.name);
        define_label(editor, &stub.label);
    }
    start_range(editor, end_of(pass, block));
    add_detour(&pass->builder, &stub.detour, &destination);
    define_label(editor, &not_taken);
}

static void label_if_needed(Pass *pass, uint32_t instruction)
{
    if (!pass->needs_label[instruction])
        return;
    const Label label = numbered_label(TARGET_LABEL, instruction);
    define_label(&pass->builder.editor, &label);
}

/* Whether the next instruction's address still follows from this one's length. */
static bool keeps_length(const Program *program, const Instruction *instruction)
{
    const Piece *piece = &program->pieces.at[instruction->last_piece];
    return !instruction->is_padding && !instruction[1].is_padding && !instruction[1].follows_gap &&
           !(instruction->handwritten && piece->reference_count);
}

typedef struct {
    Range at;
    bool wants_opening, wants_range;
} Progress;

static void add_entry_hook(Builder *builder, const Detour *detour)
{
    start_range(&builder->editor, detour->range);
    const Site site = open_site(builder, detour->live);
    builder->target->emit_entry_hook(&site);
    close_site(builder);
    builder->editor.edits->calls_runtime = true;
}

static void add_syscall_hook(Builder *builder, uint32_t index, Range range)
{
    start_range(&builder->editor, range);
    const Site site = open_site(builder, builder->live[index]);
    const Label label = new_label(&builder->editor);
    builder->target->emit_syscall_hook(&site, &builder->program->instructions.at[index].facts,
                                       label.name);
    close_site(builder);
    builder->editor.edits->calls_runtime = true;
}

/* What comes before all else in a block, as soon as there is room. */
static void add_opening(Pass *pass, const Block *block, RegisterSet live, Range range)
{
    Builder *builder = &pass->builder;
    if (block->checks_entry) {
        const RegisterSet dead =
            first_of(pass->program, block)->handwritten ? 0 : builder->target->flags;
        const Test test =
            open_test(builder, (Detour){add_entry_hook, live & ~dead, .range = range});
        close_test(builder, &test, builder->target->emit_entry_test(&test.site, branch_of(&test)));
    }
    modes_at_block_start(pass->modes, builder, live, range);
}

static void add_before(Pass *pass, const Block *block, uint32_t index, Progress *progress)
{
    Editor *editor = &pass->builder.editor;
    const Instruction *instruction = &pass->program->instructions.at[index];
    const BlockCounter *own = placed(pass, block);
    edit_before(editor, instruction);
    label_if_needed(pass, index);
    const size_t added = editor->edits->text.length;
    if (progress->wants_opening && instruction->open_before && !instruction->glued) {
        add_opening(pass, block, pass->builder.live[index], progress->at);
        progress->wants_opening = false;
    }
    const bool is_counted =
        own->counter != NO_INDEX && !holds_step(block, own->step) && own->spot == index;
    if (pass->bases && !pass->builder.base.counters &&
        (is_counted || pass->bases[index_of_block(pass->program, block)].refill == index)) {
        start_range(editor, progress->at);
        fetch_base(pass, block, pass->builder.live[index]);
    }
    if (is_counted) {
        start_range(editor, progress->at);
        progress->at.node = ICC_BLOCK_END(block->number);
        add_counter(pass, own->counter, pass->builder.live[index], progress->at);
    }
    modes_before_instruction(pass->modes, &pass->builder, index, progress->at);
    if (instruction->facts.control == CONTROL_SYSCALL)
        add_syscall_hook(&pass->builder, index, progress->at);
    if (instruction->facts.control == CONTROL_JUMP && has_taken_code(pass, block)) {
        start_range(editor, progress->at);
        progress->at.step = step_at(pass, block->taken);
        enter_loop(pass, pass->builder.live[index], progress->at);
    }
    progress->wants_range |= editor->edits->text.length != added;
}

static void go_past(Pass *pass, const Block *block, uint32_t index, Progress *progress)
{
    Editor *editor = &pass->builder.editor;
    const Instruction *instruction = &pass->program->instructions.at[index];
    const bool is_step = index == placed(pass, block)->step;
    Range *at = &progress->at;
    if (progress->wants_range && instruction->open_before)
        start_range(editor, (Range){at->node, at->instruction, at->step,
                                    .is_original = !instruction->is_padding});
    pass_original(editor);
    if (spoils_base(pass->program, instruction))
        pass->builder.base = (Base){0};
    at->instruction++;
    if (is_step) {
        at->node = ICC_BLOCK_END(block->number);
        modes_after_step(pass->modes, &pass->builder);
    }
    progress->wants_range = index + 1 < block->instruction_end &&
                            (is_step || !keeps_length(pass->program, instruction));
    if (progress->wants_range && instruction->open_after) {
        edit_after(editor, instruction);
        start_range(editor, *at);
        if (instruction[1].follows_gap)
            pass_original(editor);
    }
}

/* What a thread is about to run, if it is found just after `last` and all that was added to it. */
static Range range_after(const Pass *pass, const Instruction *last)
{
    const Program *program = pass->program;
    const Section *section = &program->sections.at[place_of(program, last).section];
    if (last + 1 == program->instructions.at + section->instruction_end ||
        last[1].block == NO_INDEX)
        return outside;
    return start_of(pass, &program->blocks.at[last[1].block]);
}

/* Code for the way on goes before the padding at a block's end, which aligns what follows. */
static uint32_t start_of_padding(const Pass *pass, const Block *block)
{
    const Program *program = pass->program;
    const BlockCounter *own = placed(pass, block);
    uint32_t start = block->instruction_end;
    while (start > block->first_instruction && program->instructions.at[start - 1].is_padding &&
           (own->counter == NO_INDEX || start > own->spot))
        start--;
    return start < block->instruction_end && program->instructions.at[start].open_before &&
                   block->next != NO_INDEX
               ? start
               : block->instruction_end;
}

/* Whatever it called may have used the register. */
static void recover_base(Pass *pass, const Block *block)
{
    const Program *program = pass->program;
    const BlockBase *own = &pass->bases[index_of_block(program, block)];
    const uint32_t edge = block->next_edge;
    pass->builder.base = base_of(pass, block, own->holds_after_call);
    if (block->next == NO_INDEX || !pass->bases[block->next].holds_at_start)
        return;
    if (pass->bases[block->next].offset != own->offset)
        pass->builder.base = (Base){0};
    const uint32_t node =
        edge == NO_INDEX ? ICC_OUTSIDE : unit_of(program, block)->edges.at[edge].way.from;
    start_range(&pass->builder.editor, (Range){node, 0, .step = NO_INDEX});
    fetch_base(pass, &program->blocks.at[block->next], pass->builder.live[block->instruction_end]);
}

static void add_to_block(Pass *pass, const Block *block)
{
    const Program *program = pass->program;
    Editor *editor = &pass->builder.editor;
    const Instruction *last = last_of(program, block);
    const bool has_next_code =
        !is_pinned_trap(last) && has_edge_code(pass, block, block->next_edge, block->next);
    const uint32_t padding = has_next_code ? start_of_padding(pass, block) : block->instruction_end;
    Progress progress = {start_of(pass, block), true, true};
    pass->builder.block = block;
    pass->builder.base = base_of(
        pass, block, pass->bases && pass->bases[index_of_block(program, block)].holds_at_start);
    for (uint32_t i = block->first_instruction; i < block->instruction_end && i <= padding; i++) {
        add_before(pass, block, i, &progress);
        if (i < padding)
            go_past(pass, block, i, &progress);
    }
    editor->pending = (IccPending){0};
    if (is_rewritten(pass, block))
        rewrite_branch(pass, block);
    if (!last->open_after)
        return;

    if (padding == block->instruction_end)
        edit_after(editor, last);
    if (progress.wants_opening && last->falls && last->facts.control == CONTROL_NONE &&
        !last->glued_after)
        add_opening(pass, block, live_at_next(program, pass->builder.live, block),
                    end_of(pass, block));
    if (pass->bases && (is_call(last) || last->facts.control == CONTROL_SYSCALL))
        recover_base(pass, block);
    modes_after_block(pass->modes, &pass->builder);
    if (has_next_code)
        add_edge_code(pass, block, block->next_edge, block->next);
    add_stubs(&pass->builder);
    start_range(editor, range_after(pass, last));
    if (padding < block->instruction_end)
        pass_original(editor);
}

static void add_to_function(Pass *pass, const Function *function)
{
    const Program *program = pass->program;
    Editor *editor = &pass->builder.editor;
    for (uint32_t i = function->first_instruction;
         function->uncounted && i < function->instruction_end; i++) {
        edit_before(editor, &program->instructions.at[i]);
        label_if_needed(pass, i);
        pass_original(editor);
    }
    for (uint32_t i = function->first_block; i < function->block_end; i++) {
        const Block *block = &program->blocks.at[i];
        if (i == function->first_block)
            start_function(&pass->builder, function);
        if (first_of(program, block)->follows_gap)
            pass_original(editor);
        pass->texts[i].start = editor->edits->text.length;
        pass->texts[i].stub_home = i;
        realign_loop(&pass->builder, pass->estimates, pass->modes, block);
        add_to_block(pass, block);
        pass->texts[i].end = editor->edits->text.length;
    }
}

static void add_to_section(Pass *pass, uint32_t index)
{
    Editor *editor = &pass->builder.editor;
    const Section *section = &pass->program->sections.at[index];
    edit_before_piece(editor, section->pieces.at[0]);
    /* The code keeps its plan from the linker's garbage collection. */
    buffer_format(edit_notes(editor), SECTION_LABEL "%u:\n.reloc ., %s, " PLAN_LABEL "%u\n", index,
                  pass->builder.target->no_relocation, pass->builder.unit);
    pass_original(editor);
    start_range(editor, outside);
    for (uint32_t i = section->first_function; i < section->function_end; i++)
        add_to_function(pass, &pass->program->functions.at[i]);
    edit_after_piece(editor, VEC_LAST(section->pieces));
    buffer_format(edit_notes(editor), SECTION_END_LABEL "%u:\n", index);
    VEC_PUSH(editor->ranges->section_ends, editor->ranges->starts.count);
}

static void add_to_unit(Pass *pass, uint32_t index)
{
    const Unit *unit = &pass->program->units.at[index];
    Editor *editor = &pass->builder.editor;
    pass->builder.unit = index;
    editor->ranges = &editor->edits->units[index];
    snprintf(pass->counters.name, sizeof pass->counters.name, COUNTERS_LABEL "%u+", index);
    VEC_RESERVE(editor->ranges->starts, 3 * unit->blocks.count);
    VEC_EACH(section, unit->sections)
        add_to_section(pass, *section);
    modes_complete_ranges(pass->modes, index, editor->ranges);
}

static Edits add_to_program(Pass pass)
{
    enum {
        TEXT_PER_BLOCK = 80
    };
    const Program *program = pass.program;
    Edits edits = {.units = NEW(UnitRanges, program->units.count)};
    VEC_RESERVE(edits.all, 3 * program->blocks.count);
    buffer_reserve(&edits.text, (size_t)TEXT_PER_BLOCK * program->blocks.count);
    pass.builder.editor.edits = &edits;
    pass.needs_label = NEW(bool, program->instructions.count);
    VEC_EACH(block, program->blocks) {
        pass.builder.unit = index_of_unit(program, unit_of(program, block));
        if (is_rewritten(&pass, block))
            pass.needs_label[last_of(program, block)->target] = true;
    }
    for (uint32_t i = 0; i < program->units.count; i++)
        add_to_unit(&pass, i);
    free(pass.needs_label);
    free(pass.builder.sequence.at);
    free(pass.builder.stubs.at);
    free(pass.builder.late_stubs.at);
    return edits;
}

Edits instrument(const Program *program, const RegisterSet *live, const Estimate *estimates,
                 const Placement *placement, const BlockBase *bases, ModeState *modes)
{
    const Pass pass = {
        {{.program = program}, program, program->target, live, .placement = placement},
        program,
        estimates,
        modes,
        bases,
        .texts = NEW(BlockText, program->blocks.count)};
    Edits edits = add_to_program(pass);
    while (find_far_branches(program, buffer_text(&edits.text), pass.texts))
        edits = add_to_program(pass);
    free(pass.texts);
    return edits;
}
