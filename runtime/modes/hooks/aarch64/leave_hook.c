/* Undoes what hooks.S has done to the registers of a thread. */
#include "runtime/modes/hooks/aarch64/server_cpu.h"
#include "runtime/modes/hooks/server.h"
#include "runtime/modes/hooks/stages.h"

/* What hooks.S keeps on the stack. x28 points there while the server runs. */
typedef struct {
    uint64_t registers[LINK_REGISTER];
    uint64_t flags, return_address;
} Kept;

enum {
    PAIR_REGISTER = 5,
    KEPT_REGISTER = 28,
    FLAGS_SHIFT = 28,
};

Registers saved_registers(const uintptr_t *stack)
{
    const Kept *kept = (const Kept *)(stack + 1) - 1;
    Registers registers = {0};
    memcpy(registers.at, kept->registers, sizeof kept->registers);
    return registers;
}

void leave_hook(ucontext_t *context, bool has_faulted)
{
    (void)has_faulted;
    mcontext_t *state = &context->uc_mcontext;
    const bool in_server = is_in_server(state->pc);
    const Kept *kept = (const Kept *)(in_server ? state->regs[KEPT_REGISTER] : state->sp);
    const Module *module =
        owner_of_hook(in_server ? called_before(kept->return_address) : state->pc);
    if (!module)
        return;
    const HookStage stage =
        in_server ? (HookStage){.saved_count = GENERAL_REGISTERS} : stage_at(module, state->pc);
    if (stage.flags & STAGE_COUNTED)
        ((Pair *)state->regs[PAIR_REGISTER])->sums.calls--;
    if (stage.saved_count == GENERAL_REGISTERS) {
        memcpy(state->regs, kept->registers, sizeof kept->registers);
        state->regs[LINK_REGISTER] = kept->return_address;
        state->pstate = (state->pstate & ~(0xfULL << FLAGS_SHIFT)) | kept->flags;
    }
    if (stage.saved_count)
        state->sp = (uintptr_t)(kept + 1);
    state->pc = state->regs[LINK_REGISTER];
    /* The signal may have struck just after an indirect branch, and this is no landing. */
    state->pstate &= ~(3ULL << 10);
    if (stage.flags & STAGE_DONE)
        return;
    const Registers values = context_registers(context);
    run_hook(&module->image, state->pc, state->sp, &values);
}
