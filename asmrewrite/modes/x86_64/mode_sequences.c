/* The code that the optional modes add to x86-64 programs. */
#include "asmrewrite/modes/mode_target.h"
#include "asmrewrite/text/tokens.h"
#include "asmrewrite/x86_64/scratch.h"

#define MARK "%%gs:" ICC_SYMBOL_MARK "(%%rip)"

static Effect emit_far_hook(const Site *site, const char *name)
{
    const bool saves_flags = site->live & STATUS_FLAGS;
    const int bytes = saves_flags ? RED_ZONE : ICC_FAR_BYTES;
    grow_stack(site, bytes);
    if (saves_flags) {
        buffer_add_string(site->out, "pushfq\n");
        describe_stack_growth(site, 8);
    }
    buffer_format(site->out, "call %s\n", name);
    const Effect called = site->out->length;
    if (saves_flags) {
        buffer_add_string(site->out, "popfq\n");
        describe_stack_growth(site, -8);
    }
    grow_stack(site, -bytes);
    return called;
}

static Effect emit_hook(const Site *site, Hook hook)
{
    static const char *const far_names[] = {[HOOK_ARRIVE] = ICC_SYMBOL_ARRIVE_FAR,
                                            [HOOK_RETURN] = ICC_SYMBOL_RETURN_FAR,
                                            [HOOK_RESUME] = ICC_SYMBOL_RESUME_FAR,
                                            [HOOK_SPEND] = ICC_SYMBOL_SPEND_FAR};
    /* Compiled code keeps nothing in the red zone as a function starts or returns. */
    if ((hook != HOOK_ARRIVE && hook != HOOK_RETURN) || site->is_irregular ||
        site->live & STATUS_FLAGS)
        return emit_far_hook(site, far_names[hook]);
    buffer_add_string(site->out, hook == HOOK_ARRIVE ? "call " ICC_SYMBOL_ARRIVE "\n"
                                                     : "jmp " ICC_SYMBOL_RETURN "\n");
    return hook == HOOK_ARRIVE ? site->out->length : 0;
}

static void emit_mark(const Site *site, const IccInduction *induction)
{
    buffer_format(site->out, "movq %%%s, " MARK "\n", register_name(induction->general_register));
    if (induction->lead)
        buffer_format(site->out, "addq $%d, " MARK "\n", induction->lead);
}

static Effect emit_payment(const Site *site, const IccInduction *induction, const char *sum)
{
    const char *scratch = borrow_register(site, 1U << induction->general_register);
    const int shift = __builtin_ctz((unsigned)induction->step);
    buffer_format(site->out, "leaq %d(%%%s), %%%s\nsubq " MARK ", %%%s\n", induction->lead,
                  register_name(induction->general_register), scratch, scratch);
    if (shift)
        buffer_format(site->out, "sarq $%d, %%%s\n", shift, scratch);
    buffer_format(site->out, "imulq $%d, %%%s\naddq %%%s, %%gs:%s(%%rip)\n",
                  induction->step < 0 ? -induction->weight : induction->weight, scratch, scratch,
                  sum);
    const Effect paid = site->out->length;
    give_register_back(site, 1U << induction->general_register);
    return paid;
}

static bool emit_spend_test(const Site *site, const char *sum, Branch branch)
{
    if (site->live & STATUS_FLAGS)
        return false;
    /* An addition has left the sum's sign in the flags. */
    if (!sum || site->keep_flags)
        buffer_format(site->out, "cmpq $0, %%gs:%s(%%rip)\n", sum ? sum : ICC_SYMBOL_TOTAL);
    buffer_format(site->out, "%s %s\n", branch.if_needed ? "jns" : "js", branch.label);
    return true;
}

static bool emit_mark_test(const Site *site, const IccInduction *induction, Branch branch)
{
    if (site->live & STATUS_FLAGS)
        return false;
    buffer_format(site->out, "cmpq %%%s, " MARK "\n%s %s\n",
                  register_name(induction->general_register),
                  (induction->step > 0) == branch.if_needed ? "js" : "jns", branch.label);
    return true;
}

static bool emit_resume_test(const Site *site, Branch branch)
{
    if (site->live & STATUS_FLAGS)
        return false;
    buffer_format(site->out, "cmpq %%rsp, %%gs:" ICC_SYMBOL_FRAME "(%%rip)\n%s %s\n",
                  branch.if_needed ? "jb" : "jae", branch.label);
    return true;
}

static void emit_jump_note(const Site *site, int32_t note)
{
    buffer_format(site->out, "movq $%d, %%gs:" ICC_SYMBOL_JUMP "(%%rip)\n", note);
}

static bool emit_indirect_jump_note(const Site *site, Text jump)
{
    const char *star = memchr(jump.at, '*', jump.length);
    const Text operand = trim(text_skip(jump, star ? (size_t)(star + 1 - jump.at) : jump.length));
    if (text_starts(operand, "%r") && operand.length <= strlen("%r15")) {
        buffer_format(site->out, "movq %.*s, %%gs:" ICC_SYMBOL_JUMP "(%%rip)\n",
                      TEXT_ARGS(operand));
        return true;
    }
    if (!star || site->is_irregular || memmem(operand.at, operand.length, "%rsp", strlen("%rsp")))
        return false;
    grow_stack(site, RED_ZONE);
    buffer_format(site->out, "pushq %.*s\n", TEXT_ARGS(operand));
    describe_stack_growth(site, 8);
    buffer_add_string(site->out, "popq %gs:" ICC_SYMBOL_JUMP "(%rip)\n");
    describe_stack_growth(site, -8);
    grow_stack(site, -RED_ZONE);
    return true;
}

const ModeTarget x86_64_mode_target = {
    .test_size = 6,
    .emit_hook = emit_hook,
    .emit_mark = emit_mark,
    .emit_payment = emit_payment,
    .emit_spend_test = emit_spend_test,
    .emit_mark_test = emit_mark_test,
    .emit_resume_test = emit_resume_test,
    .emit_jump_note = emit_jump_note,
    .emit_indirect_jump_note = emit_indirect_jump_note,
};
