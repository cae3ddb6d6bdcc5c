/* The ways a process image can end. */
#include "common.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static int *volatile nowhere;
static volatile int zero;

static void farewell(void)
{
    printf("%lu\n", work(4));
}

__attribute__((destructor)) static void destructor(void)
{
    work(5);
}

static ssize_t write_stream(void *cookie, const char *data, size_t size)
{
    (void)cookie;
    work(6);
    return write(STDOUT_FILENO, data, size);
}

static void by_return(void)
{
    atexit(farewell);
    fputs("flushed by exit\n",
          fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_stream}));
}

static void by_exit(void)
{
    exit(3);
}

static void by_underscore_exit(void)
{
    printf("never flushed");
    _exit(4);
}

static void by_capital_exit(void)
{
    _Exit(5);
}

static void by_quick_exit(void)
{
    at_quick_exit(farewell);
    quick_exit(6);
}

static void by_syscall_function(void)
{
    syscall(SYS_exit_group, 7);
    puts("not reached");
}

static void by_syscall_without_stack(void)
{
    CALL_WITHOUT_STACK(SYS_exit, 8);
}

static void by_assert(void)
{
    assert(zero);
}

static void return_at_once(int number)
{
    work((unsigned long)number);
}

static void by_handled_abort(void)
{
    signal(SIGABRT, return_at_once);
    raise(SIGABRT);
    work(2);
    abort();
}

static void by_ignored_abort(void)
{
    signal(SIGABRT, SIG_IGN);
    raise(SIGABRT);
    work(2);
    abort();
}

static void by_ignored_assert(void)
{
    signal(SIGABRT, SIG_IGN);
    assert(zero);
}

static void by_handled_assert(void)
{
    signal(SIGABRT, return_at_once);
    assert(zero);
}

static void by_fault(void)
{
    zero = 1;
    *nowhere = 1;
    zero = 2;
}

static void by_division(void)
{
    printf("%d\n", getpid() / zero);
}

static void by_realtime_signal(void)
{
    raise(SIGRTMIN + 3);
}

static void by_exec(void)
{
    printf("%d\n", execlp("no-such-program", "none", NULL));
    fflush(stdout);
    work(3);
    execlp("echo", "echo", "one", "two", NULL);
    abort();
}

static void by_exec_with_environment(void)
{
    char setting[] = "ONLY=this";
    execle("/usr/bin/env", "env", NULL, (char *[]){setting, NULL});
}

/* The file can be run, so that only the kernel's answer tells that exec fails. */
static void after_failed_exec(void)
{
    close(open("empty", O_WRONLY | O_CREAT, 0755));
    printf("%d\n", execl("./empty", "empty", NULL));
    work(7);
}

static void with_children(void)
{
    for (int i = 0; i < 2; i++) {
        if ((i ? fork() : (pid_t)syscall(FORK_CALL)) == 0)
            _exit((int)work(3));
        wait(NULL);
    }
    if (vfork() == 0) { /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
        execl("/bin/true", "true", NULL);
        _exit(1);
    }
    wait(NULL);
    printf("%d\n", system("exit 2")); /* NOLINT(cert-env33-c) */
}

static void with_daemon(void)
{
    int ends[2];
    char byte;
    if (pipe(ends) != 0)
        abort();
    if (fork() == 0)
        exit(daemon(0, 0) + (int)work(4));
    close(ends[1]);
    wait(NULL);
    printf("%zd\n", read(ends[0], &byte, 1));
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        CASE(by_return),
        CASE(by_exit),
        CASE(by_underscore_exit),
        CASE(by_capital_exit),
        CASE(by_quick_exit),
        CASE(by_syscall_function),
        CASE(by_syscall_without_stack),
        CASE(by_assert),
        CASE(by_handled_abort),
        CASE(by_ignored_abort),
        CASE(by_ignored_assert),
        CASE(by_handled_assert),
        CASE(by_fault),
        CASE(by_division),
        CASE(by_realtime_signal),
        CASE(by_exec),
        CASE(by_exec_with_environment),
        CASE(after_failed_exec),
        CASE(with_children),
        CASE(with_daemon),
    };
    work(10);
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
