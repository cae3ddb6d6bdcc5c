/* Reaches a variable or function in each way that needs the linker. */
#include <stdio.h>

static int totals[4];
_Thread_local int turns;
__attribute__((tls_model("initial-exec"))) _Thread_local int early;

__attribute__((noinline)) static void add(int amount)
{
    totals[amount & 3] += amount;
    turns += amount;
    early += amount;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 5 * argc; i++)
        add(i);
    fprintf(stdout, "%d %d %d\n", totals[1], turns, early);
    return 0;
}
