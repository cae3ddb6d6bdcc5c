/* Ordinary things that the runtime must not get in the way of. */
#include "../runtime/common.h"
#include "include/icc.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

static _Atomic int interruptions, is_over;

static void fill_stderr(void)
{
    for (;;)
        fputs("a line that nobody reads\n", stderr);
}

static void print_status(pid_t child)
{
    int status = 0;
    waitpid(child, &status, 0);
    printf("%#x\n", status);
}

/* Only a fault can end the first process of a namespace. */
static void as_process_one(void)
{
    static const int numbers[] = {SIGTERM, SIGABRT, SIGSEGV, SIGTRAP, SIGHUP};
    if (unshare(CLONE_NEWUSER | CLONE_NEWPID))
        exit(77);
    const pid_t child = fork();
    if (child) {
        print_status(child);
        return;
    }
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        raise(numbers[i]);
    puts("still here");
    fflush(stdout);
    __asm__ volatile("ud2");
}

static void *doze(void *unused)
{
    while (!is_over) {
        work(2000);
        interruptions += nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL) != 0;
    }
    return unused;
}

static void counting_sleepers(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, doze, NULL);
    uint64_t last = 0;
    int falls = 0;
    for (int i = 0; i < 1000; i++) {
        const uint64_t count = icc_count_process();
        falls += count <= last;
        last = count;
    }
    is_over = 1;
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    printf("%d %d\n", interruptions, falls);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {CASE(fill_stderr), CASE(as_process_one), CASE(counting_sleepers)};
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
