/* Prints its name and first new descriptor, and closes all that it can. Then it runs its arguments.
 */
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((noinline)) static void afterwards(char **argv)
{
    if (argv[1])
        execv(argv[1], argv + 1);
}

int main(int argc, char **argv)
{
    (void)argc;
    printf("%s %d\n", argv[0], dup(STDIN_FILENO));
    fflush(stdout);
    for (int i = STDERR_FILENO + 1; i < 1100; i++)
        close(i);
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
    afterwards(argv);
    return 0;
}
