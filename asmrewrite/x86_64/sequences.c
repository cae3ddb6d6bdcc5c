/* The code that is added to x86-64 programs. format/plan.h says what the runtime expects of it. */
#include "asmrewrite/text/statements.h"
#include "asmrewrite/x86_64/x86_64.h"
#include "format/plan.h"

#include <elf.h>
#include <stdlib.h>

#define MARK "%%gs:" ICC_SYMBOL_MARK "(%%rip)"

enum {
    RED_ZONE = 128,
    /* rax, rcx, rdx and r8 to r11: no convention lets an exception's landing pad rely on them. */
    SCRATCH_REGISTERS = 0x0f07,
};

typedef enum {
    BUMP_ADD,
    BUMP_LEA,
    BUMP_LEA_SAVING
} BumpForm;

static BumpForm bump_form(RegisterSet live, bool keep_flags)
{
    if (!keep_flags && !(live & STATUS_FLAGS))
        return BUMP_ADD;
    return ~live & SCRATCH_REGISTERS ? BUMP_LEA : BUMP_LEA_SAVING;
}

static float bump_cost(RegisterSet live)
{
    static const float costs[] = {[BUMP_ADD] = 1, [BUMP_LEA] = 1.5F, [BUMP_LEA_SAVING] = 4};
    return costs[bump_form(live, false)];
}

static void describe_stack_growth(const Site *site, int bytes)
{
    if (site->frame_follows_stack)
        buffer_format(site->out, ".cfi_adjust_cfa_offset %d\n", bytes);
}

static void grow_stack(const Site *site, int bytes)
{
    buffer_format(site->out, "leaq %d(%%rsp), %%rsp\n", -bytes);
    describe_stack_growth(site, bytes);
}

static const char *register_name(uint32_t number)
{
    return ZydisRegisterGetString((ZydisRegister)(ZYDIS_REGISTER_RAX + number));
}

/* A register outside `spared`: a dead one if there is any. */
static const char *scratch_register(const Site *site, RegisterSet spared)
{
    const RegisterSet allowed = SCRATCH_REGISTERS & ~spared, dead = allowed & ~site->live;
    return register_name((uint32_t)__builtin_ctz(dead ? dead : allowed));
}

static bool has_dead_register(const Site *site, RegisterSet spared)
{
    return SCRATCH_REGISTERS & ~spared & ~site->live;
}

/* Names scratch_register(), and saves it if it is live. */
static const char *borrow_register(const Site *site, RegisterSet spared)
{
    const char *name = scratch_register(site, spared);
    if (!has_dead_register(site, spared)) {
        grow_stack(site, RED_ZONE);
        buffer_format(site->out, "pushq %%%s\n", name);
        describe_stack_growth(site, 8);
    }
    return name;
}

static void give_register_back(const Site *site, RegisterSet spared)
{
    if (has_dead_register(site, spared))
        return;
    buffer_format(site->out, "popq %%%s\n", scratch_register(site, spared));
    describe_stack_growth(site, -8);
    grow_stack(site, -RED_ZONE);
}

static void begin_bump(const Site *site, const char *counter, int32_t amount)
{
    if (bump_form(site->live, site->keep_flags) == BUMP_ADD) {
        buffer_add_string(site->out, amount < 0 ? "subq $" : "addq $");
        buffer_add_number(site->out, (unsigned long)labs(amount));
        buffer_add_string(site->out, ", %gs:");
        buffer_add_string(site->out, counter);
        buffer_add_string(site->out, "(%rip)\n");
        return;
    }
    const char *scratch = borrow_register(site, 0);
    buffer_format(site->out, "movq %%gs:%s(%%rip), %%%s\n", counter, scratch);
    buffer_format(site->out, "leaq %d(%%%s), %%%s\n", amount, scratch, scratch);
    buffer_format(site->out, "movq %%%s, %%gs:%s(%%rip)\n", scratch, counter);
}

static void end_bump(const Site *site)
{
    if (bump_form(site->live, site->keep_flags) != BUMP_ADD)
        give_register_back(site, 0);
}

static void emit_loop_entry(Buffer *out, const IccInduction *stride, const char *entry)
{
    buffer_format(out, "movq %%%s, %%gs:%s(%%rip)\n", register_name(stride->general_register),
                  entry);
}

static bool is_used_up(const Site *site, const IccInduction *stride)
{
    return SCRATCH_REGISTERS & ~site->live & 1U << stride->general_register;
}

static bool measure_loop(const Site *site, const IccInduction *stride, const char *entry)
{
    const char *own = register_name(stride->general_register), *distance = own;
    if (!is_used_up(site, stride)) {
        distance = borrow_register(site, 1U << stride->general_register);
        buffer_format(site->out, "movq %%%s, %%%s\n", own, distance);
    }
    buffer_format(site->out, "subq %%gs:%s(%%rip), %%%s\n", entry, distance);
    return distance == own;
}

static void count_loop(const Site *site, const IccInduction *stride, const char *counter)
{
    buffer_format(site->out, "addq %%%s, %%gs:%s(%%rip)\n",
                  is_used_up(site, stride) ? register_name(stride->general_register)
                                           : scratch_register(site, 1U << stride->general_register),
                  counter);
}

static void end_loop(const Site *site, const IccInduction *stride)
{
    if (!is_used_up(site, stride))
        give_register_back(site, 1U << stride->general_register);
}

static void emit_mark(Buffer *out, const IccInduction *stride)
{
    buffer_format(out, "movq %%%s, " MARK "\n", register_name(stride->general_register));
    if (stride->lead)
        buffer_format(out, "addq $%d, " MARK "\n", stride->lead);
}

static void begin_payment(const Site *site, const IccInduction *stride, const char *lane)
{
    const char *scratch = borrow_register(site, 1U << stride->general_register);
    const int shift = __builtin_ctz((unsigned)stride->step);
    buffer_format(site->out, "leaq %d(%%%s), %%%s\nsubq " MARK ", %%%s\n", stride->lead,
                  register_name(stride->general_register), scratch, scratch);
    if (shift)
        buffer_format(site->out, "sarq $%d, %%%s\n", shift, scratch);
    buffer_format(site->out, "imulq $%d, %%%s\naddq %%%s, %%gs:%s(%%rip)\n",
                  stride->step < 0 ? -stride->weight : stride->weight, scratch, scratch, lane);
}

static void end_payment(const Site *site, const IccInduction *stride)
{
    give_register_back(site, 1U << stride->general_register);
}

static bool emit_hook_test(const Site *site, Hook hook, const char *label, bool jump_if_needed)
{
    static const char *const jumps[][2] = {
        [HOOK_GATE] = {"je", "jne"}, [HOOK_RESUME] = {"jae", "jb"}, [HOOK_SPEND] = {"js", "jns"}};
    if (site->live & STATUS_FLAGS)
        return false;
    if (hook == HOOK_INSTALMENT) {
        buffer_format(site->out, "cmpq %%%s, " MARK "\n%s %s\n",
                      register_name(site->stride.general_register),
                      (site->stride.step > 0) == jump_if_needed ? "js" : "jns", label);
        return true;
    }
    if (hook == HOOK_GATE)
        buffer_add_string(site->out, "cmpb $0, " ICC_SYMBOL_CHECKS_ENTRIES "(%rip)\n");
    else if (hook == HOOK_RESUME)
        buffer_add_string(site->out, "cmpq %rsp, %gs:" ICC_SYMBOL_FRAME "(%rip)\n");
    else if (!site->lane || site->keep_flags)
        buffer_format(site->out, "cmpq $0, %%gs:%s(%%rip)\n",
                      site->lane ? site->lane : ICC_SYMBOL_TOTAL);
    buffer_format(site->out, "%s %s\n", jumps[hook][jump_if_needed], label);
    return true;
}

/* Compiled code keeps nothing in the red zone as a function starts or returns. */
static bool is_near(const Site *site, Hook hook)
{
    return (hook == HOOK_ARRIVE || hook == HOOK_RETURN) && !site->is_irregular &&
           !(site->live & STATUS_FLAGS);
}

static bool begin_hook(const Site *site, Hook hook)
{
    static const char *const far_names[] = {[HOOK_GATE] = ICC_SYMBOL_ENTER,
                                            [HOOK_ARRIVE] = ICC_SYMBOL_ARRIVE_FAR,
                                            [HOOK_RETURN] = ICC_SYMBOL_RETURN_FAR,
                                            [HOOK_RESUME] = ICC_SYMBOL_RESUME_FAR,
                                            [HOOK_SPEND] = ICC_SYMBOL_SPEND_FAR};
    if (is_near(site, hook)) {
        buffer_add_string(site->out, hook == HOOK_ARRIVE ? "call " ICC_SYMBOL_ARRIVE "\n"
                                                         : "jmp " ICC_SYMBOL_RETURN "\n");
        return hook == HOOK_ARRIVE;
    }
    if (hook != HOOK_GATE && site->live & STATUS_FLAGS) {
        grow_stack(site, RED_ZONE);
        buffer_add_string(site->out, "pushfq\n");
        describe_stack_growth(site, 8);
    } else {
        grow_stack(site, ICC_FAR_BYTES);
    }
    buffer_format(site->out, "call %s\n", far_names[hook]);
    return true;
}

static void end_hook(const Site *site, Hook hook)
{
    if (hook != HOOK_GATE && site->live & STATUS_FLAGS) {
        buffer_add_string(site->out, "popfq\n");
        describe_stack_growth(site, -8);
        grow_stack(site, -RED_ZONE);
    } else if (!is_near(site, hook)) {
        grow_stack(site, -ICC_FAR_BYTES);
    }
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
    .stack_register = 7,
    .initial_frame_size = 8,
    .bump_size = 9,
    .test_size = 6,
    .line_bits = 6,
    .own_syntax = ".att_syntax prefix",
    .no_relocation = "R_X86_64_NONE",
    .restart_signature = 0x53053053,
    .decode = x86_64_decode,
    .assume = x86_64_assume,
    .return_address_use = x86_64_return_address_use,
    .relocation_kind = relocation_kind,
    .relaxed_offset = relaxed_offset,
    .frame_register = frame_register,
    .bump_cost = bump_cost,
    .begin_bump = begin_bump,
    .end_bump = end_bump,
    .emit_loop_entry = emit_loop_entry,
    .measure_loop = measure_loop,
    .count_loop = count_loop,
    .end_loop = end_loop,
    .emit_mark = emit_mark,
    .begin_payment = begin_payment,
    .end_payment = end_payment,
    .emit_hook_test = emit_hook_test,
    .begin_hook = begin_hook,
    .end_hook = end_hook,
    .emit_jump_note = emit_jump_note,
    .emit_indirect_jump_note = emit_indirect_jump_note,
    .emit_syscall_hook = emit_syscall_hook,
    .emit_branch = emit_branch,
    .emit_opposite_branch = emit_opposite_branch,
    .emit_jump = emit_jump,
};
