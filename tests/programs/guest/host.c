/* A host that is built without the wrapper, and linked with library.c. */
#include "../runtime/common.h"

#include <execinfo.h>
#include <immintrin.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

extern long heap_calls;
__attribute__((target("avx"))) double add_lanes(__m256d a, __m256d b);
long add_until_fault(const volatile long *items);

static sigjmp_buf recovery;

__attribute__((target("avx"))) static void *print_sum(void *unused)
{
    printf("%.0f\n", add_lanes(_mm256_set_pd(1e7, 2e6, 3e5, 4e4), _mm256_set_pd(5e3, 600, 70, 8)));
    return unused;
}

static void in_new_thread(void)
{
    pthread_key_t key;
    pthread_t thread;
    for (int i = 0; i < 40; i++)
        pthread_key_create(&key, NULL);
    pthread_create(&thread, NULL, print_sum, NULL);
    pthread_join(thread, NULL);
    printf("key %u, %ld heap calls\n", key, heap_calls);
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void fault_under(void (*handler)(int))
{
    char *pages = mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_NONE);
    signal(SIGSEGV, handler);
    for (volatile size_t left = 1; left <= 3; left++)
        if (!sigsetjmp(recovery, 1))
            add_until_fault((long *)(pages + 4096) - left);
    signal(SIGSEGV, SIG_DFL);
}

static void recovering(void)
{
    fault_under(recover);
}

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): the signal interrupts no library call
static void *outermost_frame(void)
{
    void *frames[64];
    return frames[backtrace(frames, 64) - 1];
}

static void *expected_frame;

static void trace_and_recover(int number)
{
    printf("%d", outermost_frame() == expected_frame);
    if (number == SIGSEGV)
        recover(number);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

static void unwinding(void)
{
    expected_frame = outermost_frame();
    fault_under(trace_and_recover);
    signal(SIGUSR1, trace_and_recover);
    raise(SIGUSR1);
}

static void terminated(void)
{
    free(malloc(1));
    raise(SIGTERM);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {CASE(in_new_thread), CASE(recovering), CASE(unwinding),
                                 CASE(terminated)};
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
