/* Keeps the runtime busy with nothing but ISO C, and lets use_names() try every other name. */
#include <signal.h>
#include <stdio.h>
#include <threads.h>

void use_names(void);

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    signals += number == SIGINT;
}

static int in_thread(void *unused)
{
    (void)unused;
    use_names();
    return 7;
}

int main(void)
{
    thrd_t thread;
    int result = 0;
    signal(SIGINT, count_signal);
    raise(SIGINT);
    if (thrd_create(&thread, in_thread, NULL) == thrd_success)
        thrd_join(thread, &result);
    printf("%d %d\n", signals, result);
    return 0;
}
