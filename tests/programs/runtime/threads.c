/* Threads of every origin. In the cases that race, each call of work() is of the same length. */
#include "common.h"

#include <aio.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>

enum {
    ROUNDS = 20,
    CALLS = 200000
};

static sem_t done;

static pthread_t start(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, argument) != 0)
        abort();
    return thread;
}

static void *work_once(void *unused)
{
    work(ROUNDS);
    return unused;
}

static void once(void)
{
    work_once(NULL);
}

static int race(void *unused)
{
    for (int i = 0; i < CALLS; i++)
        work_once(unused);
    return sem_post(&done);
}

static void *race_as_pthread(void *name)
{
    race(NULL);
    pthread_setname_np(pthread_self(), name);
    return NULL;
}

static void race_as_timer(union sigval value)
{
    if (value.sival_int == 42)
        race(NULL);
}

/* Four threads make CALLS calls each. */
static void racing(void)
{
    char name[] = "racer";
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_int = 42};
    event.sigev_notify_function = race_as_timer;
    timer_t timer;
    thrd_t c11;
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    thrd_create(&c11, race, NULL);
    const pthread_t posix = start(race_as_pthread, name);
    race(NULL);
    for (int i = 0; i < 4; i++)
        sem_wait(&done);
    pthread_join(posix, NULL);
    thrd_join(c11, NULL);
}

static void racing_a_clone(void)
{
    static _Alignas(16) char stack[1 << 16];
    const int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
    if (clone(race, stack + sizeof stack, flags, NULL) < 0)
        abort();
    race(NULL);
    sem_wait(&done);
    sem_wait(&done);
}

/* Prints the number of mappings, which must not grow with the number of threads. */
static void many(void)
{
    for (int i = 0; i < 5000; i++)
        pthread_join(start(work_once, NULL), NULL);
    int mappings = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(maps)) != EOF;)
        mappings += c == '\n';
    fclose(maps);
    printf("%d\n", mappings);
}

static void destroy(void *value)
{
    work_once(value);
}

static void *wait_for_cancel(void *key)
{
    pthread_setspecific(*(pthread_key_t *)key, key);
    for (;;)
        pause();
}

static void cancelled(void)
{
    pthread_key_t key;
    pthread_key_create(&key, destroy);
    const pthread_t thread = start(wait_for_cancel, &key);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
}

static void *outlive(void *first)
{
    pthread_join((pthread_t)first, NULL);
    return work_once(NULL);
}

static void main_leaves_first(void)
{
    start(outlive, (void *)pthread_self());
    pthread_exit(NULL);
}

static void *fork_from_thread(void *unused)
{
    work(ROUNDS);
    if (fork() == 0) {
        pthread_join(start(work_once, NULL), NULL);
        _exit((int)work(3));
    }
    wait(NULL);
    return unused;
}

static void forking(void)
{
    pthread_join(start(work_once, NULL), NULL);
    pthread_join(start(fork_from_thread, NULL), NULL);
}

static NOINLINE void *recurse(void *depth)
{
    void *volatile frame[100] = {depth};
    if (depth != frame)
        frame[1] = recurse((char *)depth + 1);
    return frame[0];
}

static void overflowing(void)
{
    pthread_join(start(recurse, NULL), NULL);
}

static _Atomic long laps, interruptions;

static void *spin(void *blocks_signals)
{
    const unsigned long all = ~0UL;
    if (blocks_signals)
        syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, sizeof all);
    for (;; laps++)
        work(ROUNDS);
}

static void *sleep_in_poll(void *unused)
{
    sem_post(&done);
    for (;;) {
        poll(unused, 0, -1);
        interruptions++;
    }
}

static void *hold_stdin(void *unused)
{
#if defined __GLIBC__ && __GLIBC_MINOR__ < 38 /* any other libc's exit would wait for it */
    flockfile(stdin);
#endif
    return sleep_in_poll(unused);
}

static void still_running(void)
{
    start(hold_stdin, NULL);
    sem_wait(&done);
    start(spin, NULL);
    while (laps < 1000)
        usleep(1000);
}

static void deaf(void)
{
    start(spin, &done);
    while (laps == 0)
        usleep(1000);
}

static void *wait_for_cancel_anywhere(void *unused)
{
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); /* NOLINT(cert-pos47-c) */
    return spin(unused);
}

static void cancelled_anywhere(void)
{
    const pthread_t thread = start(wait_for_cancel_anywhere, NULL);
    while (laps == 0)
        usleep(1000);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
}

static void post(union sigval unused)
{
    (void)unused;
    sem_post(&done);
}

static void notified_of_input(void)
{
    static struct aiocb request = {.aio_sigevent.sigev_notify = SIGEV_THREAD};
    request.aio_sigevent.sigev_notify_function = post;
    aio_read(&request);
    sem_wait(&done);
}

/* Takes snapshots beside a busy thread and a sleeping one, then makes libc signal them itself. */
static void snapshots(void)
{
    still_running();
    for (int i = 0; i < 20; i++)
        raise(SIGUSR1);
    printf("%ld\n", interruptions);
    if (setuid(getuid()) != 0)
        abort();
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        CASE(once),
        CASE(racing),
        CASE(racing_a_clone),
        CASE(many),
        CASE(cancelled),
        CASE(main_leaves_first),
        CASE(forking),
        CASE(overflowing),
        CASE(still_running),
        CASE(deaf),
        CASE(cancelled_anywhere),
        CASE(notified_of_input),
        CASE(snapshots),
    };
    sem_init(&done, 0, 0);
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
