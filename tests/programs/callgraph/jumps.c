/* longjmp and signal handlers, all in one run. Or the ending that an argument names. */
#include "common.h"

#include <setjmp.h>
#include <signal.h>

enum {
    STACK_SIZE = 1 << 16
};

static jmp_buf landing;
static sigjmp_buf signal_landing;

static NOINLINE void descend(long depth, void (*bottom)(void))
{
    if (depth)
        descend(depth - 1, bottom);
    else
        bottom();
    sink++;
}

static NOINLINE void jump(void)
{
    leaf(2);
    longjmp(landing, 1);
}

static int compare_and_jump(const void *left, const void *right)
{
    jump();
    return left != right;
}

static NOINLINE void sort_and_jump(void)
{
    char letters[] = "ba";
    qsort(letters, 2, 1, compare_and_jump);
}

static NOINLINE void land(void (*body)(void))
{
    if (!setjmp(landing))
        descend(3, body);
    leaf(3);
}

/* Lands in the middle of its own recursion, and makes no call afterwards. */
static NOINLINE void land_midway(long depth)
{
    if (!depth)
        jump();
    else if (depth != 2 || !setjmp(landing)) // NOLINT(bugprone-branch-clone)
        land_midway(depth - 1);
    sink++;
}

static NOINLINE void fail(void)
{
    descend(2, escape);
    sink++;
}

static NOINLINE void recover(void)
{
    leaf(4);
}

static NOINLINE void long_jumps(void)
{
    land(jump);
    land(sort_and_jump);
    land_midway(4);
    guard(fail, recover);
    guard(fail, recover);
    guard_deeper(fail, recover);
    sink++;
}

static void returning_handler(int number)
{
    leaf(number & 3);
}

static void jumping_handler(int number)
{
    leaf(2);
    siglongjmp(signal_landing, number);
}

static void nesting_handler(int number)
{
    raise(SIGUSR1);
    sink = leaf(number & 3);
}

static void skipping_handler(int number, siginfo_t *information, void *context)
{
    (void)information;
    CONTEXT_PC((ucontext_t *)context) += ILLEGAL_BYTES;
    leaf(number);
}

static NOINLINE void raise_returning(void)
{
    raise(SIGUSR1);
}

static NOINLINE void raise_jumping(void)
{
    raise(SIGUSR2);
}

static NOINLINE void raise_nesting(void)
{
    raise(SIGHUP);
    sink++;
}

/* The signal strikes in counted code, in the middle of a block. */
static NOINLINE void fault(void)
{
    sink++;
    __asm__ volatile(ILLEGAL_INSTRUCTION);
    sink++;
}

static NOINLINE void signals(void)
{
    descend(2, raise_returning);
    descend(1, raise_nesting);
    descend(1, fault);
    if (!sigsetjmp(signal_landing, 1))
        descend(2, raise_jumping);
    sink = leaf(3);
}

static NOINLINE void signals_on(void *stack)
{
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
    signals();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static NOINLINE void alternate_stacks(void)
{
    static char below[STACK_SIZE];
    char above[STACK_SIZE];
    signals_on(below);
    signals_on(above);
}

static void handle(int number, void (*handler)(int), int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void handle_all(int flags)
{
    handle(SIGUSR1, returning_handler, flags);
    handle(SIGUSR2, jumping_handler, flags);
    handle(SIGHUP, nesting_handler, flags);
    const struct sigaction skip = {.sa_sigaction = skipping_handler,
                                   .sa_flags = flags | SA_SIGINFO};
    sigaction(SIGILL, &skip, NULL);
}

static NOINLINE void exiting(void)
{
    if (!atexit(recover))
        exit(5);
}

static NOINLINE void aborting(void)
{
    abort();
}

static NOINLINE void crashing(void)
{
    sink = *(volatile long *)(long)leaf(1);
}

static const char *ending;

static void end(void)
{
    static const Case cases[] = {CASE(exiting), CASE(aborting), CASE(crashing)};
    RUN_CASE(cases, ending);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        ending = argv[1];
        descend(2, end);
    }
    long_jumps();
    handle_all(0);
    signals();
    handle_all(SA_ONSTACK);
    alternate_stacks();
    return 0;
}
