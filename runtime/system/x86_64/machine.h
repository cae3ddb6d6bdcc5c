/* The part of cpu.h that is x86-64's own. */
#ifndef ICC_RUNTIME_MACHINE_H
#define ICC_RUNTIME_MACHINE_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    PAGE_BYTES = 4096, /* the largest that a kernel may have */
    GENERAL_REGISTERS = 16,
    CPU_MACHINE = EM_X86_64,
    RESTORER_FLAG = 0x04000000, /* SA_RESTORER, if a handler needs signal_return */
    DISTANCE_GOES_WITH_THREAD_POINTER = false,
    THREADS_FLAG_PLACE = 24, /* from the thread pointer: an old glibc has started threads; or 0 */
    ENTRY_CHECK_STACK_BYTES = 136, /* between its return address and the caller's own stack */
};

static inline __attribute__((always_inline)) long enter_kernel(long number, long a, long b, long c,
                                                               long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

/* Whether the loader fills such a word with a symbol's address. */
static inline bool is_address_relocation(uint64_t type)
{
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
}

/* From the thread pointer, a field of libc's record of the thread. Without an offset, any word that
 * tells threads apart; or 0. */
static inline intptr_t place_in_thread_record(intptr_t offset, intptr_t record_bytes)
{
    enum {
        THREAD_POINTER_COPY = 16
    };
    (void)record_bytes;
    return offset ? offset : THREAD_POINTER_COPY;
}

/* Where a return address that was stored leads. */
static inline __attribute__((always_inline)) uintptr_t unsigned_address(uintptr_t return_address)
{
    return return_address;
}

/* Valgrind takes these rotations, which cancel out, for a request, and answers in %rdx. */
static inline bool is_under_valgrind(void)
{
    const unsigned long request[6] = {0x1001};
    unsigned long answer = 0;
    __asm__ volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi\n"
                     "xchg %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(request)
                     : "cc", "memory");
    return answer != 0;
}

static inline uintptr_t context_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static inline uintptr_t context_sp(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

/* No active function has its return address below this. */
static inline uintptr_t context_frame_floor(const ucontext_t *context)
{
    return context_sp(context);
}

/* For a context inside a module's system call hook: the instruction that the hook stands before. */
static inline uintptr_t context_hooked_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_R11];
}

/* By the number that instructions give it. */
greg_t *context_register(ucontext_t *context, unsigned number);

#endif
