/* What the rest of the runtime needs from the CPU. */
#ifndef ICC_RUNTIME_CPU_H
#define ICC_RUNTIME_CPU_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    PAGE_BYTES = 4096,
    GENERAL_REGISTERS = 16,
    CPU_MACHINE = EM_X86_64,
    THREAD_POINTER_COPY = 16, /* from the thread pointer, in libc's header for the thread */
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

/* For a context inside a module's system call hook: the instruction that the hook stands before. */
static inline uintptr_t context_hooked_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_R11];
}

/* In the order that instructions number them. */
typedef struct {
    uint64_t at[GENERAL_REGISTERS];
} Registers;

greg_t *context_register(ucontext_t *context, unsigned number);
Registers context_registers(const ucontext_t *context);

/* The distance from each module's counter section to the copy that this thread counts in. */
intptr_t counter_distance(void);
bool set_counter_distance(intptr_t distance);
bool is_usable_distance(intptr_t distance);
void learn_cpu_features(unsigned long hwcap2);

/* A signal may arrive before signal_entry has blocked the others. The program was then interrupted
 * not in the inner context, but in the one this returns. */
ucontext_t *outermost_context(ucontext_t *context);

/* Whether the kernel saved the context, for a signal, and not getcontext(). */
bool is_signal_context(const ucontext_t *context);

/* The next three read the code at the context's pc, which must be instrumented code. */

/* Whether the kernel has stepped back onto a system call, to make it again. */
bool is_restarting(const ucontext_t *context);

/* Makes such a context look as if it had yet to reach the system call. */
void count_restart(ucontext_t *context);

/* A context may hold a counter's value between the load and the store of an increment. This reads
 * the counter again, so that the store keeps what a signal handler has added to it. */
void refresh_increment(ucontext_t *context);

/* The handler of every signal. It blocks all signals and goes on to handle_signal(). */
void signal_entry(void) __attribute__((visibility("hidden")));
void signal_return(void) __attribute__((visibility("hidden")));

void call_on_stack(void (*function)(void *), void *argument, void *stack_top);

#endif
