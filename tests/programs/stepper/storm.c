/* Threads run one loop under a hail of signals, which interrupt any system call. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    THREADS = 3
};

static atomic_int signals, finished;

static void handle(int signal)
{
    signals += signal == SIGUSR1;
}

/* Optimised, its loop starts at its first instruction. */
void count_down(volatile int *left);
__attribute__((noinline)) void count_down(volatile int *left)
{
    while (--*left)
        continue;
}

static void *work(void *unused)
{
    volatile int left = 20000;
    count_down(&left);
    finished++;
    return unused;
}

int main(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle}, NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    do {
        for (int i = 0; i < THREADS; i++)
            pthread_kill(threads[i], SIGUSR1);
        usleep(200);
    } while (finished < THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", signals);
    return 0;
}
