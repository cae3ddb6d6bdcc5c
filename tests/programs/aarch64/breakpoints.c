/* Strikes course() with a signal at a chosen instruction, by a trap that the handler takes out
 * again. This file is not counted. `program die N` is killed at the Nth word; `program reenter`
 * tries each word in turn, with a handler that runs the course itself, as does a timer's in
 * `program storm`. All print how many courses were begun. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

unsigned course(volatile unsigned *progress, unsigned x);

static uint32_t *place, original;
static volatile long begun, signals;
static unsigned expected;
static int dies;

static void write_word(uint32_t word)
{
    *place = word;
    __builtin___clear_cache((char *)place, (char *)(place + 1));
}

static void run_course(void)
{
    volatile unsigned progress = 1;
    const unsigned result = course(&progress, 7) ^ progress;
    if (__atomic_fetch_add(&begun, 1, __ATOMIC_RELAXED) && result != expected)
        abort();
    expected = result;
}

static void handle(int number)
{
    if (number == SIGILL)
        write_word(original);
    signals++;
    if (dies)
        raise(SIGTERM);
    run_course();
}

static void set_trap(uint32_t *word)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    mprotect((void *)((uintptr_t)word & -page), page, PROT_READ | PROT_WRITE | PROT_EXEC);
    original = *(place = word);
    write_word(0);
}

/* Arguments after the mode: offsets from course(), in bytes. */
int main(int argc, char **argv)
{
    sigaction(SIGILL, &(struct sigaction){.sa_handler = handle}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle}, NULL);
    dies = argc > 1 && !strcmp(argv[1], "die");
    if (!dies)
        run_course();
    for (int i = 2; i < argc; i++) {
        set_trap((uint32_t *)((uintptr_t)course + (uintptr_t)strtol(argv[i], NULL, 10)));
        run_course();
        write_word(original);
    }
    if (argc > 1 && !strcmp(argv[1], "storm")) {
        for (long i = 0; i < 300; i++) {
            const long before = signals;
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100 + i}, NULL);
            do
                run_course();
            while (signals == before);
        }
    }
    printf("%ld\n", begun);
    return 0;
}
