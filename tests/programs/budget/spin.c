/* Ways to run for long: `spin CASE ROUNDS`. The case `all` takes each that suits stepping. */
#include "../runtime/common.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>

/* In loops.s. */
long carry_loop(long rounds);
long loop_instruction(long rounds);
long two_entries(long rounds);
long straight_block(void);
long forward_branches(void);

/* In helper.c. */
long helper_loop(long rounds);
long helper_bounce(long rounds);

static volatile long sink;
static long rounds;
static char **arguments;

static NOINLINE void plain_loop(void)
{
    for (long i = 0, end = rounds; i < end; i++)
        sink = i;
}

static NOINLINE void falling_loop(void)
{
    for (volatile long left = rounds; left > 0; left -= 1000)
        for (unsigned long i = 4 * (unsigned long)left; i > 3; i -= 4)
            sink = (long)i;
}

static NOINLINE void nested_loops(void)
{
    for (long i = 0; i < rounds; i += 8)
        for (long j = 0; j < (i & 31); j++)
            if (j & 1)
                sink = j;
}

static NOINLINE void computed_goto(void)
{
    static void *const volatile labels[] = {&&again, &&done};
    long left = rounds;
again:
    sink = left;
    goto *labels[--left == 0];
done:
    sink = 0;
}

static void handwritten(void)
{
    printf("%ld\n", carry_loop(rounds) + loop_instruction(rounds) + two_entries(rounds));
}

static void straight(void)
{
    printf("%ld\n", straight_block() + forward_branches());
}

/* The way back up is as long as the way down, and has no call and no loop. */
static NOINLINE void descend(long depth)
{
    if (depth)
        descend(depth - 1);
    sink = depth;
    sink++;
}

static void recursion(void)
{
    descend(rounds);
}

long bounce(long left)
{
    return left ? helper_bounce(left - 1) : 0;
}

static void tail_calls(void)
{
    bounce(rounds);
}

static int compare(const void *left, const void *right)
{
    return *(const char *)left - *(const char *)right + (int)(sink & 1);
}

/* The loop is libc's. */
static void callbacks(void)
{
    static char letters[1 << 20];
    qsort(letters, (size_t)rounds < sizeof letters ? (size_t)rounds / 4 : sizeof letters, 1,
          compare);
}

static NOINLINE void long_jumps(void)
{
    static jmp_buf landing;
    sink = 0;
    _setjmp(landing);
    if (++sink < rounds / 2)
        _longjmp(landing, 1);
}

static void helper(void)
{
    helper_loop(rounds);
}

static void all(void)
{
    plain_loop();
    falling_loop();
    nested_loops();
    computed_goto();
    handwritten();
    straight();
    recursion();
    tail_calls();
    callbacks();
    helper();
    plain_loop();
}

static void helper_then_loop(void)
{
    helper_loop(rounds);
    plain_loop();
}

static void tick(int number)
{
    for (long i = 0, end = sink & 63; i < end + number; i++)
        sink = i;
}

/* The handler's loop strikes all over the others. */
static void interrupted(void)
{
    const struct timeval often = {.tv_usec = 50};
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){often, often}, NULL);
    for (rounds = 300;;) {
        plain_loop();
        falling_loop();
        recursion();
        tail_calls();
    }
}

enum {
    RING_BYTES = 1 << 20
};

static char *ring;

static void wrap_around(int number, siginfo_t *information, void *context)
{
    (void)number;
    greg_t *registers = (greg_t *)CONTEXT_REGISTERS((ucontext_t *)context);
    for (int i = 0; i < REGISTER_COUNT; i++)
        if ((uintptr_t)information->si_addr - (uintptr_t)registers[i] <= 1)
            registers[i] -= RING_BYTES;
}

/* A handler keeps winding back the register that counts the loop. */
static void rewound(void)
{
    ring = mmap(NULL, 2UL * RING_BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(ring + RING_BYTES, RING_BYTES, PROT_NONE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = wrap_around, .sa_flags = SA_SIGINFO},
              NULL);
    for (const volatile char *at = ring; !*at;)
        at++;
}

static void *run_loop(void *unused)
{
    plain_loop();
    return unused;
}

static void threads(void)
{
    pthread_t started[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&started[i], NULL, run_loop, NULL);
    plain_loop();
    for (int i = 0; i < 3; i++)
        pthread_join(started[i], NULL);
}

static void threads_in_turn(void)
{
    for (int i = 0; i < 2000; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, run_loop, NULL);
        pthread_join(thread, NULL);
    }
}

static void endless(void)
{
    rounds = 1L << 60;
    plain_loop();
}

/* The parent ends with its child's status, less 100. */
static void forking(void)
{
    int status;
    plain_loop();
    if (!fork())
        endless();
    wait(&status);
    exit(WEXITSTATUS(status) - 100);
}

static void replacing(void)
{
    plain_loop();
    execl(arguments[0], arguments[0], "endless", "0", NULL);
}

static void say_goodbye(void)
{
    dprintf(STDOUT_FILENO, "goodbye\n");
}

static void talking(void)
{
    dprintf(STDOUT_FILENO, "written\n");
    printf("buffered\n");
    if (!atexit(say_goodbye))
        plain_loop();
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        CASE(plain_loop),      CASE(nested_loops), CASE(computed_goto),    CASE(handwritten),
        CASE(recursion),       CASE(tail_calls),   CASE(callbacks),        CASE(long_jumps),
        CASE(helper),          CASE(all),          CASE(helper_then_loop), CASE(threads),
        CASE(threads_in_turn), CASE(endless),      CASE(forking),          CASE(replacing),
        CASE(talking),         CASE(falling_loop), CASE(interrupted),      CASE(rewound),
    };
    arguments = argv;
    rounds = strtol(argv[argc - 1], NULL, 10);
    RUN_CASE(cases, argv[1]);
    return 3;
}
