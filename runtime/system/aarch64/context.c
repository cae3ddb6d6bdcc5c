/* Reads the state of interrupted code. */
#include "runtime/system/aarch64/frame.h"
#include "runtime/system/cpu.h"

#include <stddef.h>

extern const char signal_entry_blocked[];

_Static_assert(offsetof(ucontext_t, uc_sigmask) + 8 == CONTEXT_OLD_MASK, "frame.h");
_Static_assert(offsetof(ucontext_t, uc_mcontext.sp) == CONTEXT_SP, "frame.h");

#define RESTART_COUNTED UINT64_MAX /* in place of a fault's address, which the kernel ignores */

Registers context_registers(const ucontext_t *context)
{
    Registers registers;
    for (size_t i = 0; i < GENERAL_REGISTERS; i++)
        registers.at[i] = context->uc_mcontext.regs[i];
    return registers;
}

ucontext_t *outermost_context(ucontext_t *context)
{
    while (context_pc(context) >= (uintptr_t)signal_entry &&
           context_pc(context) < (uintptr_t)signal_entry_blocked)
        context = (ucontext_t *)(context_sp(context) + SIGNAL_INFO_BYTES);
    return context;
}

bool is_signal_context(const ucontext_t *context)
{
    return ((const uintptr_t *)context)[CONTEXT_MARK / sizeof(uintptr_t)] == ~context_sp(context);
}

/* `svc` leaves no trace in the registers, so a context that is about to run it looks the same. */
bool is_restarting(const ucontext_t *context)
{
    return (*(const uint32_t *)context_pc(context) & 0xffe0001f) == 0xd4000001 &&
           context->uc_mcontext.fault_address != RESTART_COUNTED;
}

void count_restart(ucontext_t *context)
{
    if (is_restarting(context))
        context->uc_mcontext.fault_address = RESTART_COUNTED;
}

/* A 64-bit `add` or `sub` of a constant, or `add` of a register, in place. */
static bool is_addition(uint32_t word)
{
    return ((word & 0xbf800000) == 0x91000000 || (word & 0xffe0fc00) == 0x8b000000) &&
           (word & 31) == (word >> 5 & 31);
}

void refresh_increment(ucontext_t *context, bool (*is_counter)(uintptr_t address))
{
    enum {
        LOAD_BIT = 1 << 22
    };
    const uint32_t *store = (const uint32_t *)context_pc(context), *load = store - 1;
    while (is_addition(*store))
        store++;
    const unsigned base = *store >> 5 & 31;
    if ((*store & 0xffc00000) != 0xf9000000 || base >= GENERAL_REGISTERS ||
        !is_counter(context->uc_mcontext.regs[base] + sizeof(uint64_t) * (*store >> 10 & 0xfff)))
        return;
    while (is_addition(*load))
        load--;
    if (*load == (*store | LOAD_BIT))
        context->uc_mcontext.pc = (uintptr_t)load;
}
