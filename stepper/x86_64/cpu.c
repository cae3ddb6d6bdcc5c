#include "stepper/x86_64/cpu.h"

#include "support/x86_64_encoding.h"

#include <Zydis/Zydis.h>
#include <sys/ptrace.h>
#include <sys/user.h>

enum {
    TRAP_FLAG = 0x100,
    LEGACY_SYSCALL_VECTOR = 0x80,
};

InstructionKind cpu_classify(const uint8_t *code, size_t length)
{
    char room[X86_64_LONGEST_INSTRUCTION];
    const Text older = without_rex2((Text){(const char *)code, length}, room);
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(
            ZydisDecoderDecodeInstruction(&decoder, NULL, older.at, older.length, &decoded)))
        return KIND_ORDINARY;
    if (decoded.attributes &
        (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
        return KIND_REPEATED;
    switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
        return KIND_CALL;
    case ZYDIS_MNEMONIC_SYSCALL:
        return KIND_SYSCALL;
    case ZYDIS_MNEMONIC_INT:
        return code[decoded.length - 1] == LEGACY_SYSCALL_VECTOR ? KIND_SYSCALL : KIND_ORDINARY;
    case ZYDIS_MNEMONIC_PUSHF:
    case ZYDIS_MNEMONIC_PUSHFQ:
        return KIND_SAVES_FLAGS;
    default:
        return KIND_ORDINARY;
    }
}

bool cpu_read_registers(pid_t tid, Registers *registers)
{
    struct user_regs_struct all;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &all))
        return false;
    *registers = (Registers){all.rip, all.rsp, (long)all.orig_rax, all.rdi};
    return true;
}

void cpu_set_pc(pid_t tid, uint64_t pc)
{
    ptrace(PTRACE_POKEUSER, tid, offsetof(struct user, regs.rip), pc);
}

void cpu_hide_stepping(pid_t tid, const Registers *registers)
{
    const long flags = ptrace(PTRACE_PEEKDATA, tid, registers->sp, NULL);
    ptrace(PTRACE_POKEDATA, tid, registers->sp, flags & ~(long)TRAP_FLAG);
}
