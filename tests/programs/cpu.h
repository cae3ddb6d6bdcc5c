/* What test programs need of the CPU that they are built for. */
#ifndef TESTS_CPU_H
#define TESTS_CPU_H

#ifdef __aarch64__

#define ILLEGAL_INSTRUCTION "udf #0"
#define ILLEGAL_BYTES 4
#define ROTATE "ror %0, %0, #59"
#define LOST_IN_SETCONTEXT "x0", "x9", "x16", "x17", "cc", "memory"
#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define CONTEXT_REGISTERS(context) ((context)->uc_mcontext.regs)
#define REGISTER_COUNT 29
#define FORK_CALL SYS_clone, SIGCHLD, 0

static inline long raw_call(long number, long a, long b, long c, long d)
{
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d;
    __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
}

#define CALL_WITHOUT_STACK(number, argument)                                  \
    __asm__ volatile("mov x0, #0; mov sp, x0; mov x8, %0; mov x0, %1; svc #0" \
                     :                                                        \
                     : "i"(number), "i"(argument))

/* How far this thread's counters lie from the first thread's. */
#define COUNTER_DISTANCE(result) ((result) = ((volatile long *)__builtin_thread_pointer())[1])

#else

#define ILLEGAL_INSTRUCTION "ud2"
#define ILLEGAL_BYTES 2
#define ROTATE "rol $5, %0"
#define LOST_IN_SETCONTEXT "rax", "r10", "r11", "cc", "memory"
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_REGISTERS(context) ((context)->uc_mcontext.gregs)
#define REGISTER_COUNT REG_RSP
#define FORK_CALL SYS_fork

static inline long raw_call(long number, long a, long b, long c, long d)
{
    register long r10 __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10)
                     : "rcx", "r11", "memory");
    return number;
}

#define CALL_WITHOUT_STACK(number, argument) \
    __asm__ volatile("xor %%esp, %%esp; syscall" : : "a"(number), "D"(argument))

#define COUNTER_DISTANCE(result) syscall(SYS_arch_prctl, 0x1004 /* ARCH_GET_GS */, &(result))

#endif
#endif
