/* Calls f(n), and prints each address that the machine hands over as its place in `sites`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <ucontext.h>

extern const struct {
    uintptr_t address, fixup;
} sites[];

int f(long n);

static char seen[64];
static volatile int seen_count;

/* Returns where to go on, or 0. */
static uintptr_t look_up(uintptr_t address)
{
    int i = 0;
    while (sites[i].address && sites[i].address != address)
        i++;
    seen[seen_count++] = (char)(sites[i].address ? '0' + i : '?');
    return sites[i].fixup;
}

void see_return(void)
{
    look_up((uintptr_t)__builtin_return_address(0));
}

void see_call(void)
{
    look_up((uintptr_t)__builtin_return_address(0) - 5);
}

static void see_signal(int number, siginfo_t *info, void *context)
{
    (void)info;
    greg_t *const at = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    const uintptr_t fixup = look_up((uintptr_t)*at);
    if (fixup)
        *at = (greg_t)fixup;
    else if (number != SIGTRAP && number != SIGUSR1)
        signal(number, SIG_DFL);
}

int main(void)
{
    static const int numbers[] = {SIGSEGV, SIGILL, SIGFPE, SIGTRAP, SIGUSR1};
    const struct sigaction action = {.sa_sigaction = see_signal, .sa_flags = SA_SIGINFO};
    for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
    const int first = f(0), second = f(1);
    printf("%s %d %d\n", seen, first, second);
    return 0;
}
