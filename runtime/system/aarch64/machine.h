/* The part of cpu.h that is AArch64's own. x86_64/machine.h says what each name means. */
#ifndef ICC_RUNTIME_MACHINE_H
#define ICC_RUNTIME_MACHINE_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    PAGE_BYTES = 65536,
    GENERAL_REGISTERS = 31,
    LINK_REGISTER = 30,
    CPU_MACHINE = EM_AARCH64,
    RESTORER_FLAG = 0,
    DISTANCE_GOES_WITH_THREAD_POINTER = true,
    THREADS_FLAG_PLACE = 0,
    ENTRY_CHECK_STACK_BYTES = 32,
};

static inline __attribute__((always_inline)) long enter_kernel(long number, long a, long b, long c,
                                                               long d, long e, long f)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc #0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

static inline bool is_address_relocation(uint64_t type)
{
    return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_ABS64;
}

/* libc's record of a thread ends at the thread pointer. */
static inline intptr_t place_in_thread_record(intptr_t offset, intptr_t record_bytes)
{
    return offset && record_bytes ? offset - record_bytes : 0;
}

static inline bool is_under_valgrind(void)
{
    const unsigned long request[6] = {0x1001};
    register unsigned long answer __asm__("x3") = 0;
    register const unsigned long *argument __asm__("x4") = request;
    __asm__ volatile("ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61\n"
                     "orr x10, x10, x10"
                     : "+r"(answer)
                     : "r"(argument)
                     : "cc", "memory");
    return answer != 0;
}

/* `xpaclri` is a no-op on a CPU without pointer authentication. */
static inline __attribute__((always_inline)) uintptr_t unsigned_address(uintptr_t return_address)
{
    register uintptr_t x30 __asm__("x30") = return_address;
    __asm__("hint #7" : "+r"(x30));
    return x30;
}

static inline uintptr_t context_pc(const ucontext_t *context)
{
    return context->uc_mcontext.pc;
}

static inline uintptr_t context_sp(const ucontext_t *context)
{
    return context->uc_mcontext.sp;
}

/* A leaf function's return address was last seen where its hook put it. */
static inline uintptr_t context_frame_floor(const ucontext_t *context)
{
    return context_sp(context) - 16;
}

static inline uintptr_t context_hooked_pc(const ucontext_t *context)
{
    return context->uc_mcontext.regs[LINK_REGISTER];
}

#endif
