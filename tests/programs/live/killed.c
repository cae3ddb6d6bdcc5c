/* Leaves a small live file with a region, a child and a stop. With an argument, the runtime sees
 * the crash end the process. */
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

__attribute__((noinline)) void crash(void)
{
    __asm__ volatile("nop; nop; ud2; nop");
}

int main(int argc, char **argv)
{
    (void)argv;
    icc_region_begin("loop");
    for (int i = 0; i < 100; i++)
        sink += i;
    icc_region_end("loop");
    if (fork() == 0)
        return 0;
    wait(NULL);
    if (argc == 1)
        signal(SIGILL, die);
    crash();
}
