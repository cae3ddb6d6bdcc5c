/* Reads the state of interrupted code. */
#include "runtime/system/cpu.h"

#include <string.h>

extern const char signal_entry_blocked[];

enum {
    GS_PREFIX = 0x65,
    REX_W = 0x48,
    REX_R = 0x04,
    LOAD = 0x8b,
    STORE = 0x89,
    LEA = 0x8d,
    MOVE_BYTES = 8,   /* prefix, REX, opcode, ModRM, displacement */
    SHORT_OFFSET = 1, /* in ModRM */
    LONG_OFFSET = 2,
    SHORT_LEA_BYTES = 4,
    LONG_LEA_BYTES = 7,
    NO_REGISTER = -1,
};

static const uint8_t saved_as[GENERAL_REGISTERS] = {
    REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

greg_t *context_register(ucontext_t *context, unsigned number)
{
    return &context->uc_mcontext.gregs[saved_as[number]];
}

Registers context_registers(const ucontext_t *context)
{
    Registers registers;
    for (size_t i = 0; i < GENERAL_REGISTERS; i++)
        registers.at[i] = (uint64_t)context->uc_mcontext.gregs[saved_as[i]];
    return registers;
}

ucontext_t *outermost_context(ucontext_t *context)
{
    /* signal_entry leaves %rsp on its return address, and the kernel put the context above that. */
    while (context_pc(context) >= (uintptr_t)signal_entry &&
           context_pc(context) < (uintptr_t)signal_entry_blocked)
        context = (ucontext_t *)(context_sp(context) + sizeof(void *));
    return context;
}

bool is_signal_context(const ucontext_t *context)
{
    enum {
        USER_CODE_SEGMENT = 0x33
    };
    /* libc saves no segment registers. */
    return (uint16_t)context->uc_mcontext.gregs[REG_CSGSFS] == USER_CODE_SEGMENT;
}

bool is_restarting(const ucontext_t *context)
{
    /* `syscall` leaves its own end in %rcx. The hook before it never does. */
    const uint8_t *code = (const uint8_t *)context_pc(context);
    return (uintptr_t)context->uc_mcontext.gregs[REG_RCX] == (uintptr_t)code + 2 &&
           code[0] == 0x0f && code[1] == 0x05;
}

void count_restart(ucontext_t *context)
{
    if (is_restarting(context))
        context->uc_mcontext.gregs[REG_RCX] = 0;
}

/* The register of a 64-bit move between it and %gs:counter(%rip). */
static int moved_register(const uint8_t *code, uint8_t opcode)
{
    if (code[0] != GS_PREFIX || (code[1] & ~REX_R) != REX_W || code[2] != opcode ||
        (code[3] & 0xc7) != 0x05)
        return NO_REGISTER;
    return (code[1] & REX_R) << 1 | code[3] >> 3;
}

/* The length of `lea N(%R), %R`, or 0 for other code. */
static size_t increment_length(const uint8_t *code, int32_t *amount)
{
    if ((code[0] & 0xf8) != REX_W || code[1] != LEA || (code[2] >> 3 & 7) != (code[2] & 7))
        return 0;
    /* No scratch register needs an index byte. */
    if (code[2] >> 6 == SHORT_OFFSET) {
        *amount = (int32_t)(int8_t)code[3];
        return SHORT_LEA_BYTES;
    }
    if (code[2] >> 6 != LONG_OFFSET)
        return 0;
    memcpy(amount, code + 3, sizeof *amount);
    return LONG_LEA_BYTES;
}

static bool follows_load(const uint8_t *store, size_t length, int scratch, int32_t *amount)
{
    return increment_length(store - length, amount) == length &&
           moved_register(store - length - MOVE_BYTES, LOAD) == scratch;
}

void refresh_increment(ucontext_t *context, bool (*is_counter)(uintptr_t address))
{
    (void)is_counter; /* the prefix tells */
    int32_t amount = 0, displacement;
    const uint8_t *pc = (const uint8_t *)context_pc(context);
    const uint8_t *store = pc + increment_length(pc, &amount);
    const int scratch = moved_register(store, STORE);
    if (scratch == NO_REGISTER || !(follows_load(store, SHORT_LEA_BYTES, scratch, &amount) ||
                                    follows_load(store, LONG_LEA_BYTES, scratch, &amount)))
        return;
    memcpy(&displacement, store + MOVE_BYTES - sizeof displacement, sizeof displacement);
    const greg_t *counter =
        (const greg_t *)(store + MOVE_BYTES + displacement + counter_distance());
    context->uc_mcontext.gregs[saved_as[scratch]] = *counter + (pc == store ? amount : 0);
}
