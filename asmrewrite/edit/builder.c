#include "asmrewrite/edit/builder.h"

Site open_site(Builder *builder, RegisterSet live)
{
    const Program *program = builder->program;
    const Frame *frame = &program->frames.all.at[builder->editor.frame];
    builder->sequence.length = builder->sequence_added = 0;
    const Target *target = builder->target;
    return (Site){&builder->sequence,
                  live | (builder->base.counters ? target->base_register : 0),
                  .frame_follows_stack = frame->base == target->stack_register,
                  .keep_flags = program->job->modes.every_block,
                  .is_irregular = program->pieces.at[builder->editor.cursor.piece].handwritten,
                  .link_is_unsaved = frame->procedure && !frame->saved_at[target->link_register],
                  .base = builder->base};
}

static void add_sequence_up_to(Builder *builder, size_t end)
{
    if (end > builder->sequence_added)
        buffer_add(edit_code(&builder->editor), builder->sequence.at + builder->sequence_added,
                   end - builder->sequence_added);
    builder->sequence_added = end;
}

void take_effect(Builder *builder, Effect effect, Range after)
{
    add_sequence_up_to(builder, effect);
    start_range(&builder->editor, after);
}

void close_site(Builder *builder)
{
    add_sequence_up_to(builder, builder->sequence.length);
}

void add_increment(Builder *builder, const char *word, int32_t amount, RegisterSet live,
                   Range after)
{
    const Site site = open_site(builder, live);
    take_effect(builder, builder->target->emit_increment(&site, word, amount), after);
    close_site(builder);
}

static bool can_move_to(const Builder *builder, const Block *home)
{
    const Program *program = builder->program;
    const Piece *piece = &program->pieces.at[last_of(program, home)->last_piece];
    return can_change_frame(&program->frames.all.at[piece->frame_after],
                            &program->frames.all.at[builder->editor.frame]);
}

Test open_test(Builder *builder, Detour detour)
{
    Editor *editor = &builder->editor;
    Test test = {.stub = {new_label(editor), .frame = editor->frame, editor->pending, detour}};
    test.stub.destination = new_label(editor);
    /* Where no branch can be lengthened, nothing but the next instructions is sure to be in reach.
     */
    const bool may_go_far = !builder->target->instruction_size;
    const bool may_leave_line = may_go_far && !builder->onward && !builder->writes_stubs;
    if (may_leave_line && builder->last_home && builder->last_home >= builder->block &&
        can_move_to(builder, builder->last_home))
        test.stubs = &builder->late_stubs;
    else if (may_leave_line && has_home_for_stub(builder))
        test.stubs = &builder->stubs;
    test.label = test.stubs                      ? test.stub.label
                 : builder->onward && may_go_far ? *builder->onward
                                                 : test.stub.destination;
    start_range(editor, detour.range);
    test.site = open_site(builder, detour.live);
    return test;
}

void close_test(Builder *builder, const Test *test, bool is_written)
{
    edit_code(&builder->editor); /* the test has a range to itself, even if it is empty */
    close_site(builder);
    if (is_written && test->stubs)
        VEC_PUSH(*test->stubs, test->stub);
    else
        test->stub.detour.add(builder, &test->stub.detour);
    define_label(&builder->editor, &test->stub.destination);
}

void add_detour(Builder *builder, const Detour *detour, const Label *destination)
{
    const Base base = builder->base;
    builder->onward = detour->branch ? destination : NULL;
    detour->add(builder, detour);
    builder->onward = NULL;
    builder->base = base;
    builder->target->emit_jump(edit_code(&builder->editor), destination->name);
}

static bool can_hold_stubs(const Instruction *last)
{
    const Control control = last->facts.control;
    return last->open_after && (control == CONTROL_JUMP || control == CONTROL_INDIRECT_JUMP ||
                                control == CONTROL_RETURN);
}

bool has_home_for_stub(Builder *builder)
{
    const Program *program = builder->program;
    if (builder->home < builder->block)
        builder->home = builder->block;
    while (builder->home < builder->function_end &&
           !can_hold_stubs(last_of(program, builder->home)))
        builder->home++;
    return builder->home < builder->function_end && can_move_to(builder, builder->home);
}

void start_function(Builder *builder, const Function *function)
{
    builder->home = builder->program->blocks.at + function->first_block;
    builder->function_end = builder->program->blocks.at + function->block_end;
    builder->last_home = NULL;
    for (const Block *block = builder->home; block < builder->function_end; block++)
        if (can_hold_stubs(last_of(builder->program, block)))
            builder->last_home = block;
}

static void change_frame(Builder *builder, uint32_t frame)
{
    const Frame *frames = builder->program->frames.all.at;
    emit_frame_change(edit_notes(&builder->editor), &frames[builder->editor.frame], &frames[frame]);
    builder->editor.frame = frame;
}

static void write_stubs(Builder *builder, Stubs *stubs)
{
    Editor *editor = &builder->editor;
    const uint32_t frame = editor->frame;
    builder->writes_stubs = true;
    VEC_EACH(stub, *stubs) {
        change_frame(builder, stub->frame);
        define_label(editor, &stub->label);
        editor->pending = stub->pending;
        builder->base = stub->base;
        start_range(editor, stub->detour.range);
        add_detour(builder, &stub->detour, &stub->destination);
    }
    change_frame(builder, frame);
    editor->pending = (IccPending){0};
    builder->writes_stubs = false;
    stubs->count = 0;
}

void add_stubs(Builder *builder)
{
    if (builder->stubs.count && builder->block == builder->home)
        write_stubs(builder, &builder->stubs);
    if (builder->late_stubs.count && builder->block == builder->last_home)
        write_stubs(builder, &builder->late_stubs);
}
