/* Undoes what hooks.S has done to the registers of a thread. */
#include "runtime/core/reasons.h"
#include "runtime/modes/hooks/server.h"
#include "runtime/modes/hooks/stages.h"
#include "runtime/modes/hooks/x86_64/server_cpu.h"

enum {
    RETURN_OPCODE = 0xc3
};

/* By their numbers, downward from the hook's return address. With all of them saved, %r15 points
 * there. */
static const uint8_t saved[] = {0, 1, 6, 2, 7, 8, 9, 10, 11, 3, 5, 12, 13, 14, 15};

Registers saved_registers(const uintptr_t *stack)
{
    Registers registers = {0};
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        registers.at[saved[i]] = *--stack;
    return registers;
}

void leave_hook(ucontext_t *context, bool has_faulted)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const uintptr_t pc = context_pc(context);
    const bool in_server = is_in_server(pc);
    const Module *module =
        owner_of_hook(in_server ? called_before(*(const uintptr_t *)registers[REG_R15]) : pc);
    if (!module)
        return;
    const HookCode *code = &module->image.modes.hook_code;
    const HookStage stage =
        in_server ? (HookStage){.saved_count = COUNT_OF(saved)} : stage_at(module, pc);
    if (stage.flags & STAGE_COUNTED)
        ((Pair *)registers[REG_RCX])->sums.calls--;
    if (has_faulted && stage.flags & STAGE_JUMPED && *(const uint8_t *)pc == RETURN_OPCODE)
        mark_inexact(REASON_FAULTY_RETURN);

    const uintptr_t *stack =
        (const uintptr_t *)registers[stage.saved_count == COUNT_OF(saved) ? REG_R15 : REG_RSP];
    for (size_t i = 0; i < stage.saved_count; i++)
        *context_register(context, saved[i]) = (greg_t) * (stack - 1 - i);
    registers[REG_RIP] = (greg_t)(stage.flags & STAGE_JUMPED ? code->bare_return : *stack++);
    registers[REG_RSP] = (greg_t)stack;
    if (stage.flags & STAGE_DONE)
        return;
    const Registers values = context_registers(context);
    run_hook(&module->image, context_pc(context), context_sp(context), &values);
}
