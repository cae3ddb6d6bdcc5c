/* Takes its arguments as steps.
 *
 *     N       runs 2N + 1 instructions in work()
 *     thread  the same for N = 500, in a thread named "helper"
 *     region  the same for N = 50, in a region named "part"
 *     fork    a child takes the steps up to the next `end`, and is waited for
 *     spin    calls busy() until the file "go" exists
 *     wait    sleeps until then
 *     ready   writes its process id to the file "ready"
 *     dump    icc_dump()
 *     limit   from now on, no file can grow
 *     kill    SIGKILL
 */
#include "include/icc.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned sink;

__attribute__((noinline)) void work(long trips)
{
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(trips) : : "cc");
}

__attribute__((noinline)) void busy(void)
{
    for (unsigned i = 0; i < 100000; i++)
        if (sink % 3)
            sink += i;
        else
            sink ^= i + 1;
}

static void *helper(void *unused)
{
    pthread_setname_np(pthread_self(), "helper");
    work(500);
    return unused;
}

static void say_ready(void)
{
    FILE *file = fopen("ready.new", "w");
    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file) ||
        rename("ready.new", "ready"))
        abort();
}

static void take(const char *step)
{
    pthread_t thread;
    const long trips = strtol(step, NULL, 10);
    if (trips)
        work(trips);
    if (!strcmp(step, "thread") && !pthread_create(&thread, NULL, helper, NULL))
        pthread_join(thread, NULL);
    if (!strcmp(step, "region")) {
        icc_region_begin("part");
        work(50);
        icc_region_end("part");
    }
    while (!strcmp(step, "spin") && access("go", F_OK))
        busy();
    while (!strcmp(step, "wait") && access("go", F_OK))
        usleep(2000);
    if (!strcmp(step, "ready"))
        say_ready();
    if (!strcmp(step, "dump"))
        icc_dump();
    if (!strcmp(step, "limit"))
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0});
    if (!strcmp(step, "kill"))
        raise(SIGKILL);
}

int main(int count, char **steps)
{
    alarm(60); /* in case its test fails */
    for (int i = 1; i < count && strcmp(steps[i], "end") != 0; i++) {
        if (strcmp(steps[i], "fork") != 0) {
            take(steps[i]);
        } else if (fork()) {
            wait(NULL);
            while (i < count && strcmp(steps[i], "end") != 0)
                i++;
        }
    }
    return 0;
}
