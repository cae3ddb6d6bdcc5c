/* busy THREADS ROUNDS: each thread plays rounds of equal length, and notes in the file "progress"
 * how many it has finished. A round has branches, calls, and a loop that a register counts. */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_THREADS = 16,
    LENGTH = 300
};

static long rounds;
static volatile long sink;
static __thread sigjmp_buf recovery;

__attribute__((noinline)) static long scramble(long value)
{
    return value & 1 ? value * 3 + 1 : value / 2;
}

__attribute__((noinline)) long sum(const volatile int *items, long count)
{
    long total = 0;
    for (const volatile int *item = items; item < items + count; item++)
        if (*item & 1)
            sink = total += *item;
    return total;
}

__attribute__((noinline)) void never_called(void)
{
    for (int i = 0; i < sink; i++)
        sink = sum((const volatile int *)&sink, i);
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

/* Leaves the middle of a block for good. */
__attribute__((noinline)) void stumble(void)
{
    if (!sigsetjmp(recovery, 0))
        __asm__ volatile("nop; nop; ud2; nop");
}

__attribute__((noinline)) void play_round(const volatile int *items)
{
    for (volatile long value = 27; value != 1;)
        value = scramble(value);
    for (volatile int i = 0; i < 8; i++)
        sum(items, LENGTH + i);
    stumble();
}

static void *play(void *progress)
{
    volatile int items[2 * LENGTH];
    for (int i = 0; i < 2 * LENGTH; i++)
        items[i] = i / 3;
    for (volatile long *done = progress; *done < rounds; ++*done)
        play_round(items);
    return NULL;
}

int main(int argc, char **argv)
{
    const int file = open("progress", O_RDWR | O_CREAT | O_TRUNC, 0600);
    const size_t size = MOST_THREADS * sizeof(long);
    if (argc != 3 || ftruncate(file, (off_t)size))
        return 2;
    long *progress = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    const long count = strtol(argv[1], NULL, 10);
    rounds = strtol(argv[2], NULL, 10);
    sigaction(SIGILL, &(struct sigaction){.sa_handler = recover, .sa_flags = SA_NODEFER}, NULL);
    pthread_t threads[MOST_THREADS];
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, play, &progress[i]);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
