/* The pieces that added code is made of: bumps, calls of hooks, and stubs. */
#include "asmrewrite/edit/builder.h"

Site site_at_cursor(Builder *builder, RegisterSet live)
{
    const Program *program = builder->program;
    const Frame *frame = &program->frames.all.at[builder->editor.frame];
    return (Site){edit_notes(&builder->editor), live,
                  .frame_follows_stack = frame->base == builder->target->stack_register,
                  .keep_flags = program->job->modes.every_block,
                  .is_irregular = program->pieces.at[builder->editor.cursor.piece].handwritten};
}

void add_bump(Builder *builder, const char *word, int32_t amount, RegisterSet live, Span after,
              IccPending lag)
{
    Editor *editor = &builder->editor;
    const Site site = site_at_cursor(builder, live);
    edit_code(editor);
    builder->target->begin_bump(&site, word, amount);
    editor->lag = lag;
    start_span(editor, after);
    const size_t length = site.out->length;
    builder->target->end_bump(&site);
    if (site.out->length != length)
        edit_code(editor);
}

void add_hook(Builder *builder, HookCall call)
{
    Editor *editor = &builder->editor;
    if (call.hook == HOOK_INSTALMENT) {
        pay_instalment(builder, call.live, call.span);
        return;
    }
    start_span(editor, call.span);
    Site site = site_at_cursor(builder, call.live);
    site.is_irregular |= call.is_irregular;
    edit_code(editor);
    if (builder->target->begin_hook(&site, call.hook) && call.hook == HOOK_RETURN) {
        editor->lag.has_returned = true;
        start_span(editor, call.span);
    }
    const size_t length = site.out->length;
    builder->target->end_hook(&site, call.hook);
    if (site.out->length != length)
        edit_code(editor);
    editor->program->names_runtime = true;
}

static bool can_move_to(const Builder *builder, const Block *home)
{
    const Program *program = builder->program;
    const Piece *piece = &program->pieces.at[last_of(program, home)->last_piece];
    return can_change_frame(&program->frames.all.at[piece->frame_after],
                            &program->frames.all.at[builder->editor.frame]);
}

void add_tested_hook(Builder *builder, HookCall call)
{
    Editor *editor = &builder->editor;
    const Stub stub = {
        new_label(editor), new_label(editor), editor->frame, editor->lag, NULL, call};
    const bool may_leave_line = !builder->onward && !builder->writes_stubs;
    const bool is_late = may_leave_line && builder->last_home &&
                         builder->last_home >= builder->block &&
                         can_move_to(builder, builder->last_home);
    const bool out_of_line = is_late || (may_leave_line && has_home_for_stub(builder));
    Stubs *stubs = is_late ? &builder->late_stubs : &builder->stubs;
    const Label *label = out_of_line       ? &stub.label
                         : builder->onward ? builder->onward
                                           : &stub.destination;
    start_span(editor, call.span);
    Site site = site_at_cursor(builder, call.live);
    site.lane = call.lane;
    if (call.hook == HOOK_INSTALMENT)
        site.stride = stride_of(builder->program, call.span.step);
    edit_code(editor);
    if (builder->target->emit_hook_test(&site, call.hook, label->name, out_of_line) && out_of_line)
        VEC_PUSH(*stubs, stub);
    else
        add_hook(builder, call);
    define_label(editor, &stub.destination);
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

void find_last_home(Builder *builder)
{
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
        editor->lag = stub->lag;
        start_span(editor, stub->call.span);
        if (stub->branch) {
            add_taken_code(builder, stub->branch, &stub->destination);
        } else {
            add_hook(builder, stub->call);
            builder->target->emit_jump(edit_code(editor), stub->destination.name);
        }
    }
    change_frame(builder, frame);
    editor->lag = (IccPending){0};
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
