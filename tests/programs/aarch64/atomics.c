/* Loops around exclusive pairs, a switch with a table of bytes, and indirect calls. */
#include <stdatomic.h>
#include <stdio.h>

static _Atomic long shared;
static _Atomic char narrow;

static long raise_to(long wanted)
{
    long seen = shared;
    while (seen < wanted && !atomic_compare_exchange_weak(&shared, &seen, wanted))
        ;
    return seen;
}

static long add_narrow(long amount)
{
    char expected = 3;
    atomic_compare_exchange_strong(&narrow, &expected, 0);
    return atomic_fetch_add(&narrow, (char)amount);
}

static long (*volatile const operations[])(long) = {raise_to, add_narrow};

#define CASE(n) \
    case n:     \
        return x & (n) ? operations[(n) % 2](x + (n)) * (n) : x - (n)

__attribute__((noinline)) static long choose(long x)
{
    switch (x % 17) {
        CASE(1);
        CASE(2);
        CASE(3);
        CASE(4);
        CASE(5);
        CASE(6);
        CASE(7);
        CASE(8);
        CASE(9);
        CASE(10);
        CASE(11);
        CASE(12);
    default:
        return 0;
    }
}

int main(void)
{
    long sum = 0;
    for (long i = 0; i < 60; i++)
        sum += choose(i);
    printf("%ld\n", sum);
    return 0;
}
