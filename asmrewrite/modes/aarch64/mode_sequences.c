/* The code that the optional modes add to AArch64 programs. */
#include "asmrewrite/aarch64/scratch.h"
#include "asmrewrite/modes/mode_target.h"
#include "asmrewrite/text/tokens.h"
#include "format/hook_kinds.h"

static Effect emit_hook(const Site *site, Hook hook)
{
    const int kinds[] = {[HOOK_ARRIVE] = ICC_HOOK_ARRIVE,
                         [HOOK_RETURN] = site->is_irregular ? ICC_HOOK_RETURN_FAR : ICC_HOOK_RETURN,
                         [HOOK_RESUME] = ICC_HOOK_RESUME_FAR,
                         [HOOK_SPEND] = ICC_HOOK_SPEND_FAR};
    char kind[24];
    snprintf(kind, sizeof kind, "movz xzr, #%d\n", kinds[hook]);
    return emit_saving_call(site, kind, ICC_SYMBOL_ARRIVE);
}

/* Loads the word into a dead register, which it returns. There must be two. */
static unsigned load_word(const Site *site, const char *word)
{
    const Borrowed scratch = borrow_registers(site, 2, 0);
    const Operand operand = emit_operand(site, word, scratch.at[0], scratch.at[1]);
    buffer_format(site->out, "ldr x%u, %s\n", scratch.at[0], operand.text);
    return scratch.at[0];
}

static void branch_by_sign(const Site *site, unsigned number, bool if_negative, const char *label)
{
    buffer_format(site->out, "%s x%u, #63, %s\n", if_negative ? "tbnz" : "tbz", number, label);
}

static bool emit_spend_test(const Site *site, const char *sum, Branch branch)
{
    if (dead_register_count(site->live) < 2)
        return false;
    branch_by_sign(site, load_word(site, sum ? sum : ICC_SYMBOL_TOTAL), !branch.if_needed,
                   branch.label);
    return true;
}

static bool emit_resume_test(const Site *site, Branch branch)
{
    if (dead_register_count(site->live) < 2)
        return false;
    const unsigned frame = load_word(site, ICC_SYMBOL_FRAME);
    buffer_format(site->out, "sub x%u, sp, x%u\nsub x%u, x%u, #1\n", frame, frame, frame, frame);
    branch_by_sign(site, frame, !branch.if_needed, branch.label);
    return true;
}

static void emit_jump_note(const Site *site, int32_t note)
{
    const Borrowed scratch = borrow_registers(site, 2, 0);
    const unsigned value = scratch.at[1];
    const Operand operand = emit_operand(site, ICC_SYMBOL_JUMP, scratch.at[0], value);
    /* A note is negative. */
    buffer_format(site->out, "movn x%u, #%u\nmovk x%u, #%u, lsl #16\nstr x%u, %s\n", value,
                  ~(uint32_t)note & UINT16_MAX, value, (uint32_t)note >> 16, value, operand.text);
    give_registers_back(site, &scratch);
}

static bool emit_indirect_jump_note(const Site *site, Text jump)
{
    long target;
    take_name(&jump);
    if (!take_character(&jump, 'x') || !take_number(&jump, &target) || target < 0 ||
        target > LINK_REGISTER)
        return false;
    const Borrowed scratch = borrow_registers(site, 2, BIT_OF(target));
    const Operand operand = emit_operand(site, ICC_SYMBOL_JUMP, scratch.at[0], scratch.at[1]);
    buffer_format(site->out, "str x%ld, %s\n", target, operand.text);
    give_registers_back(site, &scratch);
    return true;
}

const ModeTarget aarch64_mode_target = {
    .emit_hook = emit_hook,
    .emit_spend_test = emit_spend_test,
    .emit_resume_test = emit_resume_test,
    .emit_jump_note = emit_jump_note,
    .emit_indirect_jump_note = emit_indirect_jump_note,
};
