/* The program's own signal handlers, and what it can see of the runtime's. */
#include "common.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

#ifdef __GLIBC__
#include <execinfo.h>
#else /* The cases that use these are not run. */
#define backtrace(...) 0
#define getcontext(...) abort()
#define setcontext(...) abort()
#define swapcontext(...) abort()
#define sysv_signal(...) abort()
#define __val __bits /* NOLINT: its name for the words of a set */
#endif

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* NOLINTBEGIN(bugprone-signal-handler, cert-sig30-c, cert-msc54-cpp) */
static int *volatile nowhere;
static volatile int progress;
static sigjmp_buf escape;

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    const struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    sigaction(number, &action, NULL);
}

static void jump_away(int number)
{
    siglongjmp(escape, number);
}

static void jumping(void)
{
    signal(SIGSEGV, jump_away);
    for (volatile int i = 0; i < 3; i++)
        if (!sigsetjmp(escape, 1)) {
            progress++;
            *nowhere = 1;
            progress++;
        }
    printf("%d\n", progress);
}

static void skip_instruction(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    CONTEXT_PC((ucontext_t *)context) += ILLEGAL_BYTES;
}

static void editing(void)
{
    handle(SIGILL, skip_instruction, 0);
    for (int i = 0; i < 3; i++) {
        progress++;
        __asm__ volatile(ILLEGAL_INSTRUCTION);
        progress++;
    }
    printf("%d\n", progress);
}

static void skip_by_setcontext(int number, siginfo_t *info, void *context)
{
    skip_instruction(number, info, context);
    setcontext(context);
}

static void resuming(void)
{
    handle(SIGILL, skip_by_setcontext, 0);
    __asm__ volatile(ILLEGAL_INSTRUCTION : : : LOST_IN_SETCONTEXT);
    puts("resumed");
}

static void switching(void)
{
    static ucontext_t start, left;
    getcontext(&start);
    if (++progress == 1)
        setcontext(&start);
    if (progress == 2)
        swapcontext(&left, &start);
    else if (progress == 3)
        setcontext(&left);
    printf("%d\n", progress);
}

static void leave(int number)
{
    _exit(number);
}

static void do_work(int number)
{
    work((unsigned long)number);
}

/* Both signals arrive as the mask opens: the second before the first's handler has begun. */
static void nested(void)
{
    sigset_t both;
    sigemptyset(&both);
    sigaddset(&both, SIGUSR1);
    sigaddset(&both, SIGUSR2);
    signal(SIGUSR1, do_work);
    for (int round = 0; round < 2; round++) {
        signal(SIGUSR2, round ? leave : do_work);
        sigprocmask(SIG_BLOCK, &both, NULL);
        raise(SIGUSR1);
        raise(SIGUSR2);
        raw_call(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&both, 0, sizeof(long));
        progress++;
    }
}

static void one_shot(void)
{
    sysv_signal(SIGUSR1, do_work);
    raise(SIGUSR1);
    work(3);
    raise(SIGUSR1);
}

static void set_by_system_call(void)
{
    struct sigaction model;
    signal(SIGUSR1, do_work);
    sigaction(SIGUSR1, NULL, &model);
    const unsigned long action[] = {(unsigned long)leave, (unsigned long)model.sa_flags,
                                    (unsigned long)model.sa_restorer, 0};
    raw_call(SYS_rt_sigaction, SIGSEGV, (long)action, 0, sizeof(long));
    *nowhere = 1;
    progress++;
}

static int channel[2];

static void feed(int number)
{
    progress = (int)write(channel[1], &number, 1);
}

/* The child waits until the parent sleeps in its read. */
static void restarting(void)
{
    char byte = 0, script[160];
    if (pipe(channel) != 0)
        abort();
    signal(SIGUSR1, feed);
    snprintf(script, sizeof script,
             "until grep -q pipe /proc/%1$d/wchan; do sleep 0.01; done; kill -USR1 %1$d", getpid());
    if (fork() == 0)
        execl("/bin/sh", "sh", "-c", script, NULL);
    printf("%ld\n", raw_call(SYS_read, channel[0], (long)&byte, 1, 0));
    wait(NULL);
}

static void show_action(int number)
{
    struct sigaction action = {0};
    const int result = sigaction(number, NULL, &action);
    printf("%d: %d %d %d %#x %#lx\n", number, result, action.sa_handler == SIG_DFL,
           action.sa_handler == do_work, (unsigned)action.sa_flags, action.sa_mask.__val[0]);
}

static void show_stack(void)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("stack: %d %zu\n", stack.ss_flags, stack.ss_size);
}

static void show_state(int number)
{
    sigset_t mask = {0};
    void *frames[32];
    sigprocmask(SIG_BLOCK, NULL, &mask);
    printf("in %d: %#lx, unwinds: %d\n", number, mask.__val[0], backtrace(frames, 32) > 4);
    show_stack();
}

static void show_family(void)
{
    printf("%d\n", signal(SIGUSR1, do_work) == SIG_DFL);
    show_action(SIGUSR1);
    siginterrupt(SIGUSR1, 1);
    printf("%d\n", signal(SIGUSR1, do_work) == do_work);
    show_action(SIGUSR1);
    sysv_signal(SIGUSR1, do_work);
    raise(SIGUSR1);
    show_action(SIGUSR1);
    printf("%d\n", sigset(SIGUSR1, SIG_HOLD) == SIG_DFL);
    printf("%d\n", sigset(SIGUSR1, do_work) == SIG_HOLD);
    show_action(SIGUSR1);
    sigignore(SIGUSR1);
    raise(SIGUSR1);
    show_action(SIGUSR1);
    const int refused = signal(SIGKILL, do_work) == SIG_ERR;
    printf("%d %d\n", refused, errno);
}

static void looking(void)
{
    static char memory[1 << 16];
    for (int number = 0; number <= NSIG; number++)
        show_action(number);
    show_family();
    show_stack();
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = show_state, .sa_flags = SA_ONSTACK}, NULL);
    sigset_t mask;
    sigfillset(&mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    raise(SIGUSR2);
    sigemptyset(&mask);
    sigaddset(&mask, SIGHUP);
    sigsuspend(&mask);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    show_stack();
}
/* NOLINTEND(bugprone-signal-handler, cert-sig30-c, cert-msc54-cpp) */

int main(int argc, char **argv)
{
    static const Case cases[] = {
        CASE(jumping),    CASE(editing), CASE(nested),   CASE(one_shot), CASE(set_by_system_call),
        CASE(restarting), CASE(looking), CASE(resuming), CASE(switching)};
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
