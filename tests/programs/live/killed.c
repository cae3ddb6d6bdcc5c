/* Leaves a small live file with a region, a child and a stop, for the fuzzer to start from. */
#include "include/icc.h"

#include <signal.h>
#include <stddef.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

static void die(int number)
{
    (void)number;
    raise(SIGKILL);
}

int main(void)
{
    icc_region_begin("loop");
    for (int i = 0; i < 100; i++)
        sink += i;
    icc_region_end("loop");
    if (fork() == 0)
        return 0;
    wait(NULL);
    signal(SIGILL, die);
    __builtin_trap();
}
