/* Undoes what meter.S has done to the registers of a thread. */
#include "runtime/doubts.h"
#include "runtime/hook_server.h"
#include "runtime/process.h"

enum {
    RETURN_OPCODE = 0xc3
};

/* Downward from the hook's return address. With all of them saved, %r15 points there. */
static const struct {
    uint8_t in_context, number;
} saved[] = {{REG_RAX, 0}, {REG_RCX, 1},  {REG_RSI, 6},  {REG_RDX, 2},  {REG_RDI, 7},
             {REG_R8, 8},  {REG_R9, 9},   {REG_R10, 10}, {REG_R11, 11}, {REG_RBX, 3},
             {REG_RBP, 5}, {REG_R12, 12}, {REG_R13, 13}, {REG_R14, 14}, {REG_R15, 15}};

Registers saved_registers(const uintptr_t *stack)
{
    Registers registers = {0};
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        registers.at[saved[i].number] = *--stack;
    return registers;
}

static const Module *owner_of_hook(uintptr_t pc)
{
    EACH_MODULE(module)
        if (pc >= module->image.hook_code.start && pc < module->image.hook_code.end &&
            is_mapped(module))
            return module;
    return NULL;
}

static HookStage stage_at(const HookCode *code, uintptr_t pc)
{
    const HookStage *stage = code->stages;
    while (stage[1].offset <= pc - code->start)
        stage++;
    return *stage;
}

void leave_hook(ucontext_t *context, bool has_faulted)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const uintptr_t pc = context_pc(context);
    const bool is_in_server = pc >= (uintptr_t)hook_server_start && pc < (uintptr_t)hook_server_end;
    const Module *module =
        owner_of_hook(is_in_server ? called_before(*(const uintptr_t *)registers[REG_R15]) : pc);
    if (!module)
        return;
    const HookCode *code = &module->image.hook_code;
    const HookStage stage =
        is_in_server ? (HookStage){.saved_count = COUNT_OF(saved)} : stage_at(code, pc);
    if (stage.flags & STAGE_COUNTED)
        ((Pair *)registers[REG_RCX])->sums.calls--;
    if (has_faulted && stage.flags & STAGE_JUMPED && *(const uint8_t *)pc == RETURN_OPCODE)
        raise_doubt(DOUBT_FAULTY_RETURN);

    const uintptr_t *stack =
        (const uintptr_t *)registers[stage.saved_count == COUNT_OF(saved) ? REG_R15 : REG_RSP];
    for (size_t i = 0; i < stage.saved_count; i++)
        registers[saved[i].in_context] = (greg_t) * (stack - 1 - i);
    registers[REG_RIP] = (greg_t)(stage.flags & STAGE_JUMPED ? code->bare_return : *stack++);
    registers[REG_RSP] = (greg_t)stack;
    if (stage.flags & STAGE_DONE)
        return;
    const Registers values = context_registers(context);
    run_hook(&module->image, context_pc(context), context_sp(context), &values);
}
