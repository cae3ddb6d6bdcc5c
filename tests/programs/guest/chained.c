/* To be preloaded: stands in front of three functions of libc, and passes their calls on. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <unistd.h>

#define CHAIN(name)                                                                     \
    long chain_##name(long a, long b, long c, long d) __asm__(#name);                   \
    long chain_##name(long a, long b, long c, long d)                                   \
    {                                                                                   \
        if (write(STDOUT_FILENO, #name "\n", sizeof #name) < 0)                         \
            return -1;                                                                  \
        return ((long (*)(long, long, long, long))dlsym(RTLD_NEXT, #name))(a, b, c, d); \
    }

CHAIN(sigaction)
CHAIN(pthread_create)
CHAIN(_exit)
