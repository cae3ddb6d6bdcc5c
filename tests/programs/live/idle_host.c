/* Built plain. Its first child runs no counted code, and with an argument a grandchild does. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void ask_for_parent(int times);

int main(int argc, char **argv)
{
    (void)argv;
    ask_for_parent(1);
    if (fork() == 0 && argc > 1 && fork() == 0)
        ask_for_parent(2);
    wait(NULL);
    return 0;
}
