/* The code that is added to x86-64 programs. format/counting.h says what the runtime expects of it.
 */
#include "asmrewrite/text/tokens.h"
#include "asmrewrite/x86_64/scratch.h"
#include "support/x86_64_encoding.h"

#include <elf.h>
#include <stdlib.h>

typedef enum {
    BY_ADD,
    BY_LEA,
    BY_LEA_SAVING
} IncrementForm;

static IncrementForm increment_form(RegisterSet live, bool keep_flags)
{
    if (!keep_flags && !(live & STATUS_FLAGS))
        return BY_ADD;
    return ~live & SCRATCH_REGISTERS ? BY_LEA : BY_LEA_SAVING;
}

static float increment_cost(RegisterSet live)
{
    static const float costs[] = {[BY_ADD] = 1, [BY_LEA] = 1.5F, [BY_LEA_SAVING] = 4};
    return costs[increment_form(live, false)];
}

static Effect emit_increment(const Site *site, const char *counter, int32_t amount)
{
    if (increment_form(site->live, site->keep_flags) == BY_ADD) {
        if (amount == 1)
            buffer_add_string(site->out, "incq %gs:");
        else
            buffer_format(site->out, "%s $%ld, %%gs:", amount < 0 ? "subq" : "addq", labs(amount));
        buffer_add_string(site->out, counter);
        buffer_add_string(site->out, "(%rip)\n");
        return site->out->length;
    }
    const char *scratch = borrow_register(site, 0);
    buffer_format(site->out, "movq %%gs:%s(%%rip), %%%s\n", counter, scratch);
    buffer_format(site->out, "leaq %d(%%%s), %%%s\n", amount, scratch, scratch);
    buffer_format(site->out, "movq %%%s, %%gs:%s(%%rip)\n", scratch, counter);
    const Effect stored = site->out->length;
    give_register_back(site, 0);
    return stored;
}

static void emit_loop_entry(const Site *site, const IccInduction *induction, const char *entry)
{
    buffer_format(site->out, "movq %%%s, %%gs:%s(%%rip)\n",
                  register_name(induction->general_register), entry);
}

static LoopExit emit_loop_exit(const Site *site, const IccInduction *induction, const char *entry,
                               const char *counter)
{
    const RegisterSet own = 1U << induction->general_register;
    const bool is_used_up = SCRATCH_REGISTERS & ~site->live & own;
    const char *name = register_name(induction->general_register);
    if (!induction->entry) {
        buffer_format(site->out, "addq %%%s, %%gs:%s(%%rip)\n", name, counter);
        return (LoopExit){0, site->out->length};
    }
    const char *distance = is_used_up ? name : borrow_register(site, own);
    if (!is_used_up)
        buffer_format(site->out, "movq %%%s, %%%s\n", name, distance);
    buffer_format(site->out, "subq %%gs:%s(%%rip), %%%s\n", entry, distance);
    const Effect subtracted = site->out->length;
    buffer_format(site->out, "addq %%%s, %%gs:%s(%%rip)\n", distance, counter);
    const LoopExit effects = {is_used_up ? subtracted : 0, site->out->length};
    if (!is_used_up)
        give_register_back(site, own);
    return effects;
}

static bool emit_entry_test(const Site *site, Branch branch)
{
    if (site->live & STATUS_FLAGS)
        return false;
    buffer_format(site->out, "cmpb $0, " ICC_SYMBOL_CHECKS_ENTRIES "(%%rip)\n%s %s\n",
                  branch.if_needed ? "jne" : "je", branch.label);
    return true;
}

static void emit_entry_hook(const Site *site)
{
    grow_stack(site, ICC_FAR_BYTES);
    buffer_add_string(site->out, "call " ICC_SYMBOL_ENTER "\n");
    grow_stack(site, -ICC_FAR_BYTES);
}

static void emit_syscall_hook(const Site *site, const Facts *syscall, const char *label)
{
    if (syscall->operation != ZYDIS_MNEMONIC_INT) {
        buffer_format(site->out, "leaq %s(%%rip), %%r11\njmp " ICC_SYMBOL_SYSCALL "\n%s:\n", label,
                      label);
        return;
    }
    grow_stack(site, RED_ZONE);
    buffer_add_string(site->out, "call " ICC_SYMBOL_LEGACY_SYSCALL "\n");
    grow_stack(site, -RED_ZONE);
}

static void emit_branch(Buffer *out, const Facts *branch, const char *label)
{
    /* `loop` has no name of its own for counting in %ecx, as `jecxz` has. */
    if (branch->is_short_branch && branch->has_variant_size &&
        branch->operation != ZYDIS_MNEMONIC_JECXZ)
        buffer_add_string(out, ".byte 0x67\n");
    buffer_format(out, "%s %s\n", ZydisMnemonicGetString(branch->operation), label);
}

static bool emit_opposite_branch(Buffer *out, const Facts *branch, const char *label)
{
    /* Zydis names every condition jCC or jnCC. */
    const char *name = ZydisMnemonicGetString(branch->operation);
    if (branch->is_short_branch || name[0] != 'j')
        return false;
    const bool negated = name[1] == 'n';
    buffer_format(out, "%s%s %s\n", negated ? "j" : "jn", name + 1 + negated, label);
    return true;
}

static void emit_jump(Buffer *out, const char *label)
{
    buffer_format(out, "jmp %s\n", label);
}

static RelocationKind relocation_kind(uint32_t type)
{
    switch (type) {
    case R_X86_64_PC8:
    case R_X86_64_PC32:
    case R_X86_64_PLT32:
        return RELOCATION_RELATIVE;
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX:
    case APX_CODE_4_GOTPCRELX:
    case APX_CODE_5_GOTPCRELX:
    case APX_CODE_6_GOTPCRELX:
        return RELOCATION_GOT;
    case R_X86_64_TLSGD:
        return RELOCATION_TLS_CALL;
    case R_X86_64_TLSLD:
        return RELOCATION_TLS_MODULE;
    default:
        return RELOCATION_OTHER;
    }
}

static int relaxed_offset(RelocationKind kind, int length, int index)
{
    static const int offsets[2][2][4] = {
        /* A variable's address: mov and lea, then a nop in the large model. */
        {{0, 9, -1, -1}, {0, 9, 16, -1}},
        /* A module's address: mov, after a nop in the large model. */
        {{0, -1, -1, -1}, {0, 13, -1, -1}},
    };
    return offsets[kind == RELOCATION_TLS_MODULE][length > 2][index];
}

static int frame_register(Text name)
{
    static const char *const names[] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi",
                                        "rbp", "rsp", "r8",  "r9",  "r10", "r11",
                                        "r12", "r13", "r14", "r15", "rip"};
    take_character(&name, '%');
    for (int i = 0; i < (int)COUNT_OF(names); i++)
        if (is_word(name, names[i]))
            return i;
    return -1;
}

const Target x86_64_target = {
    .machine = EM_X86_64,
    .everything = GENERAL_REGISTERS | STATUS_FLAGS,
    .flags = STATUS_FLAGS,
    .lost_in_calls = STATUS_FLAGS,
    .stack_register = 7,
    .initial_frame_size = 8,
    .increment_size = 8,
    .jump_size = 5,
    .line_bits = 6,
    .restart_signature = 0x53053053,
    .counter_base_in_use = "it uses %gs, which counted code needs for itself",
    .word_size = 2,
    .own_syntax = ".att_syntax prefix",
    .syntaxes = (const char *const[]){".intel_syntax", ".att_syntax", NULL},
    .other_widths = (const char *const[]){".code16", ".code16gcc", ".code32", NULL},
    .dollar_syntax = ".intel_syntax",
    .program_counter = "rip",
    .no_relocation = "R_X86_64_NONE",

    .decode = x86_64_decode,
    .assume = x86_64_assume,
    .return_address_use = x86_64_return_address_use,
    .relocation_kind = relocation_kind,
    .relaxed_offset = relaxed_offset,
    .frame_register = frame_register,
    .increment_cost = increment_cost,
    .emit_increment = emit_increment,
    .emit_loop_entry = emit_loop_entry,
    .emit_loop_exit = emit_loop_exit,
    .emit_entry_test = emit_entry_test,
    .emit_entry_hook = emit_entry_hook,
    .emit_syscall_hook = emit_syscall_hook,
    .emit_branch = emit_branch,
    .emit_opposite_branch = emit_opposite_branch,
    .emit_jump = emit_jump,
};
