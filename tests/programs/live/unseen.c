/* Endings that the runtime cannot see or report, and children made in every way. */
#include "../runtime/common.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <pty.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

long hidden_fork(void); /* a system call in code that is not counted */

static void once(void)
{
    work(20);
}

static void *work_once(void *unused)
{
    work(20);
    return unused;
}

static void in_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work_once, NULL);
    pthread_join(thread, NULL);
}

static void after_failed_exec(void)
{
    in_thread();
    close(open("no-program", O_WRONLY | O_CREAT, 0700));
    for (int i = 0; i < 3; i++) {
        execl("./no-program", "no-program", NULL);
        work(20);
    }
    raise(SIGKILL);
}

static void *work_long(void *unused)
{
    for (int i = 0; i < 100000; i++)
        work(20);
    return unused;
}

static void exec_beside_thread(void)
{
    pthread_t thread;
    close(open("no-program", O_WRONLY | O_CREAT, 0700));
    pthread_create(&thread, NULL, work_long, NULL);
    for (int i = 0; i < 3; i++)
        execl("./no-program", "no-program", NULL);
    pthread_join(thread, NULL);
}

/* Each load, and each unload, calls work() once. */
static void after_reloading(void)
{
    for (int i = 0; i < 4; i++)
        dlclose(dlopen("./plugin.so", RTLD_NOW));
    dlopen("./plugin.so", RTLD_NOW);
    raise(SIGKILL);
}

static void endless(void)
{
    for (volatile long *last = malloc(sizeof *last), i = 0;; i++)
        *last = i;
}

static void open_no_more(void)
{
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0});
}

static void in_sandbox(void)
{
    in_thread();
    open_no_more();
    work(20);
}

static void forking_in_sandbox(void)
{
    open_no_more();
    if (fork() == 0)
        _exit(work(20) == 0);
    wait(NULL);
}

static void truncating(void)
{
    work(20);
    const char *profile = getenv("ICC_PROFILE");
    if (profile && truncate(profile, 0) == 0)
        in_thread();
    printf("%lu\n", work(20));
}

static void run_child(long child)
{
    if (child == 0)
        _exit(work(20) == 0);
    waitpid((pid_t)child, NULL, 0);
}

static int run_cloned(void *unused)
{
    return work_once(unused) != NULL;
}

static long own_fork(void)
{
    long result = SYS_fork;
    __asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11", "memory");
    return result;
}

static void forking(void)
{
    static char stack[4096] __attribute__((aligned(16)));
    int terminal;
    work(20);
    run_child(fork());
    run_child(_Fork());
    run_child(forkpty(&terminal, NULL, NULL, NULL));
    run_child(syscall(SYS_fork));
    run_child(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
    run_child(own_fork());
    run_child(clone(run_cloned, stack + sizeof stack, SIGCHLD, NULL));
}

static void forking_unseen(void)
{
    run_child(hidden_fork());
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        CASE(once),    CASE(after_failed_exec),  CASE(exec_beside_thread), CASE(after_reloading),
        CASE(endless), CASE(forking_in_sandbox), CASE(in_sandbox),         CASE(truncating),
        CASE(forking), CASE(forking_unseen)};
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
