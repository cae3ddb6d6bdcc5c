/* The code that is added to AArch64 programs. format/counting.h says what the runtime expects. */
#include "asmrewrite/aarch64/scratch.h"
#include "asmrewrite/text/tokens.h"

#include <elf.h>
#include <stdlib.h>

/* A base and a register beside it, or else two saved ones. */
static bool has_room_for_base(RegisterSet live)
{
    return !(live & BIT_OF(BASE_REGISTER)) && dead_register_count(live) >= 2;
}

static float increment_cost(RegisterSet live)
{
    return has_room_for_base(live) ? 1 : 3;
}

static void emit_base(const Site *site, Base base)
{
    char word[48];
    snprintf(word, sizeof word, "%s%u", base.counters, base.offset);
    emit_page_of(site, word, BASE_REGISTER, borrow_registers(site, 1, BIT_OF(BASE_REGISTER)).at[0]);
}

static Effect emit_increment(const Site *site, const char *word, int32_t amount)
{
    enum {
        IMMEDIATE_BITS = 12
    };
    const Borrowed scratch = borrow_registers(site, is_near_base(site, word) ? 1 : 2, 0);
    const unsigned value = scratch.at[0];
    const Operand operand = emit_operand(site, word, scratch.at[1], value);
    const char *operation = amount < 0 ? "sub" : "add";
    const long size = labs(amount), low = size % (1 << IMMEDIATE_BITS);
    buffer_format(site->out, "ldr x%u, %s\n", value, operand.text);
    if (size > low)
        buffer_format(site->out, "%s x%u, x%u, #%ld\n", operation, value, value, size - low);
    buffer_format(site->out, "%s x%u, x%u, #%ld\nstr x%u, %s\n", operation, value, value, low,
                  value, operand.text);
    const Effect stored = site->out->length;
    give_registers_back(site, &scratch);
    return stored;
}

static void emit_loop_entry(const Site *site, const IccInduction *induction, const char *entry)
{
    const unsigned variable = induction->general_register;
    const Borrowed scratch =
        borrow_registers(site, is_near_base(site, entry) ? 0 : 2, BIT_OF(variable));
    const Operand operand = emit_operand(site, entry, scratch.at[0], scratch.at[1]);
    buffer_format(site->out, "str x%u, %s\n", variable, operand.text);
    give_registers_back(site, &scratch);
}

static LoopExit emit_loop_exit(const Site *site, const IccInduction *induction, const char *entry,
                               const char *counter)
{
    const unsigned variable = induction->general_register;
    /* Once the loop is left, a dead variable can hold how far it has come. */
    const bool is_used_up =
        induction->entry && !(site->live & BIT_OF(variable)) && variable <= SPARE_REGISTER;
    const bool needs_copy = induction->entry && !is_used_up;
    const bool is_near =
        is_near_base(site, counter) && (!induction->entry || is_near_base(site, entry));
    const Borrowed scratch = borrow_registers(site, 1U + needs_copy + !is_near, BIT_OF(variable));
    const unsigned value = scratch.at[0], address = scratch.at[scratch.count - 1];
    const unsigned distance = needs_copy ? scratch.at[1] : variable;
    LoopExit effects = {0};
    if (induction->entry) {
        const Operand start = emit_operand(site, entry, address, value);
        buffer_format(site->out, "ldr x%u, %s\nsub x%u, x%u, x%u\n", value, start.text, distance,
                      variable, value);
        effects.overwritten = is_used_up ? site->out->length : 0;
    }
    const Operand sum = emit_operand(site, counter, address, value);
    buffer_format(site->out, "ldr x%u, %s\nadd x%u, x%u, x%u\nstr x%u, %s\n", value, sum.text,
                  value, value, distance, value, sum.text);
    effects.counted = site->out->length;
    give_registers_back(site, &scratch);
    return effects;
}

static bool emit_entry_test(const Site *site, Branch branch)
{
    if (!dead_register_count(site->live))
        return false;
    const unsigned gate = borrow_registers(site, 1, 0).at[0];
    buffer_format(site->out,
                  "adrp x%u, " ICC_SYMBOL_CHECKS_ENTRIES "\n"
                  "ldrb w%u, [x%u, #:lo12:" ICC_SYMBOL_CHECKS_ENTRIES "]\n%s w%u, %s\n",
                  gate, gate, gate, branch.if_needed ? "cbnz" : "cbz", gate, branch.label);
    return true;
}

static void emit_entry_hook(const Site *site)
{
    emit_saving_call(site, "", ICC_SYMBOL_ENTER);
}

/* A thread may have given up its stack before it exits, so those two calls are found without one.
 * The hook for the others comes back one instruction further if it has made the call itself. */
static void emit_syscall_hook(const Site *site, const Facts *syscall, const char *label)
{
    (void)syscall;
    buffer_add_string(site->out, "sub x8, x8, #93\ncbnz x8, .+8\nbl " ICC_SYMBOL_EXIT "\n"
                                 "sub x8, x8, #1\ncbnz x8, .+8\nbl " ICC_SYMBOL_EXIT_GROUP "\n"
                                 "add x8, x8, #94\n");
    buffer_add_string(site->out, "str x30, [sp, #-16]!\n");
    note_stack_growth(site, 16);
    buffer_format(site->out, "bl " ICC_SYMBOL_SYSCALL "\nb %s\nldr x30, [sp], #16\n", label);
    note_stack_growth(site, -16);
    buffer_format(site->out, "b %s+8\n", label);
    note_stack_growth(site, 16);
    buffer_format(site->out, "%s:\nldr x30, [sp], #16\n", label);
    note_stack_growth(site, -16);
}

static void write_branch(Buffer *out, uint32_t word, bool is_opposite, const char *label)
{
    static const char conditions[][3] = {"eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc",
                                         "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"};
    const char *test = (word >> 24 & 1) != is_opposite ? "nz" : "z";
    const unsigned tested = word & 31, is_wide = word >> 31;
    char name[4];
    snprintf(name, sizeof name, tested == 31 ? "%czr" : "%c%u", is_wide ? 'x' : 'w', tested);
    if ((word & 0x7c000000) == 0x14000000)
        buffer_format(out, "%s %s\n", is_wide ? "bl" : "b", label);
    else if ((word & 0x7e000000) == 0x34000000)
        buffer_format(out, "cb%s %s, %s\n", test, name, label);
    else if ((word & 0x7e000000) == 0x36000000)
        buffer_format(out, "tb%s %s, #%u, %s\n", test, name, is_wide << 5 | (word >> 19 & 31),
                      label);
    else
        buffer_format(out, "b.%s %s\n", conditions[(word & 15) ^ is_opposite], label);
}

static void emit_branch(Buffer *out, const Facts *branch, const char *label)
{
    write_branch(out, branch->operation, false, label);
}

static bool emit_opposite_branch(Buffer *out, const Facts *branch, const char *label)
{
    write_branch(out, branch->operation, true, label);
    return true;
}

static void emit_jump(Buffer *out, const char *label)
{
    buffer_format(out, "b %s\n", label);
}

static RelocationKind relocation_kind(uint32_t type)
{
    switch (type) {
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26:
    case R_AARCH64_CONDBR19:
    case R_AARCH64_TSTBR14:
    case R_AARCH64_LD_PREL_LO19:
    case R_AARCH64_ADR_PREL_LO21:
    case R_AARCH64_ADR_PREL_PG_HI21:
    case R_AARCH64_PREL32:
    case R_AARCH64_PREL64:
        return RELOCATION_RELATIVE;
    case R_AARCH64_ADR_GOT_PAGE:
    case R_AARCH64_LD64_GOT_LO12_NC:
    case R_AARCH64_LD64_GOTPAGE_LO15:
    case R_AARCH64_GOT_LD_PREL19:
        return RELOCATION_GOT;
    case R_AARCH64_ADD_ABS_LO12_NC:
        return RELOCATION_LOW_BITS;
    case R_AARCH64_TLSGD_ADD_LO12_NC:
    case R_AARCH64_TLSLD_ADD_LO12_NC:
    case R_AARCH64_TLSGD_ADR_PREL21:
    case R_AARCH64_TLSLD_ADR_PREL21:
        return RELOCATION_TLS_CALL;
    case R_AARCH64_TLSDESC_CALL:
        return RELOCATION_DESCRIPTOR;
    default:
        return RELOCATION_OTHER;
    }
}

static int relaxed_offset(RelocationKind kind, int length, int index)
{
    (void)kind, (void)length;
    return index * INSTRUCTION_SIZE;
}

static int frame_register(Text name)
{
    if (is_word(name, "sp") || is_word(name, "wsp"))
        return STACK_REGISTER;
    if (is_word(name, "fp") || is_word(name, "lr"))
        return is_word(name, "lr") ? LINK_REGISTER : LINK_REGISTER - 1;
    long number = -1;
    if (take_character(&name, 'x') || take_character(&name, 'w'))
        take_number(&name, &number);
    return (int)number;
}

const Target aarch64_target = {
    .machine = EM_AARCH64,
    .everything = EVERY_REGISTER,
    /* A linker's veneer may change them in any call. */
    .lost_in_calls = BIT_OF(BASE_REGISTER) | BIT_OF(SPARE_REGISTER),
    .base_register = BIT_OF(BASE_REGISTER),
    .stack_register = STACK_REGISTER,
    .link_register = LINK_REGISTER,
    .instruction_size = INSTRUCTION_SIZE,
    .increment_size = 3 * INSTRUCTION_SIZE,
    .jump_size = INSTRUCTION_SIZE,
    .restart_signature = 0xd428bc00,
    .counter_base_in_use = "it sets the thread pointer, by which counted code finds its counters",
    .hash_is_operand = true,
    .word_size = 4,
    .own_syntax = "",
    .syntaxes = (const char *const[]){NULL},
    .other_widths = (const char *const[]){NULL},
    .dollar_syntax = "",
    .program_counter = "pc",
    .no_relocation = "R_AARCH64_NONE",

    .decode = aarch64_decode,
    .assume = aarch64_assume,
    .return_address_use = aarch64_return_address_use,
    .relocation_kind = relocation_kind,
    .relaxed_offset = relaxed_offset,
    .frame_register = frame_register,
    .widen_tables = aarch64_widen_tables,
    .increment_cost = increment_cost,
    .emit_increment = emit_increment,
    .has_room_for_base = has_room_for_base,
    .emit_base = emit_base,
    .emit_loop_entry = emit_loop_entry,
    .emit_loop_exit = emit_loop_exit,
    .emit_entry_test = emit_entry_test,
    .emit_entry_hook = emit_entry_hook,
    .emit_syscall_hook = emit_syscall_hook,
    .emit_branch = emit_branch,
    .emit_opposite_branch = emit_opposite_branch,
    .emit_jump = emit_jump,
};
