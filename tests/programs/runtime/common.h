/* Each program here holds several cases, and runs the one that its first argument names. */
#ifndef RUNTIME_TEST_COMMON_H
#define RUNTIME_TEST_COMMON_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

typedef struct {
    const char *name;
    void (*run)(void);
} Case;

#define CASE(function)      \
    {                       \
#function, function \
    }
#define RUN_CASE(cases, name) run_case(cases, sizeof(cases) / sizeof *(cases), name)

static inline void run_case(const Case *cases, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (name && strcmp(cases[i].name, name) == 0) {
            cases[i].run();
            return;
        }
    fputs("no such case\n", stderr);
    exit(2);
}

/* Its instruction count depends on `rounds` alone. */
static NOINLINE __attribute__((used)) unsigned long work(unsigned long rounds)
{
    unsigned long value = 1;
    __asm__ volatile("" : "+r"(rounds));
    for (unsigned long i = 0; i < rounds; i++) {
        if (i % 3 == 0)
            __asm__ volatile(ROTATE : "+r"(value));
        value += i;
    }
    return value;
}

#endif
