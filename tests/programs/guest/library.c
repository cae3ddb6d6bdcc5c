/* The counted part of host.c: a heap, a function with vector arguments, and one that faults. */
#include <immintrin.h>
#include <stddef.h>
#include <string.h>

static _Alignas(16) char pool[1 << 22];
static size_t used;
long heap_calls;

void *malloc(size_t size)
{
    heap_calls++;
    used += (size + 15) & ~(size_t)15;
    return pool + used - ((size + 15) & ~(size_t)15);
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *realloc(void *old, size_t size)
{
    return old ? memmove(malloc(size), old, size) : malloc(size);
}

void free(void *memory)
{
    heap_calls += memory != NULL;
}

__attribute__((target("avx"))) double add_lanes(__m256d a, __m256d b)
{
    return a[0] + a[1] + a[2] + a[3] + b[0] + b[1] + b[2] + b[3];
}

long add_until_fault(const volatile long *items)
{
    long total = 0;
    for (long i = 0; i < 100000; i++)
        total += items[i];
    return total;
}
