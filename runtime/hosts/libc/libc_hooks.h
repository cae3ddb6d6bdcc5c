/* The work behind the hooks that dynamic and static executables have in common. Each takes the
 * function of libc that it stands in front of, if it needs it. */
#ifndef ICC_RUNTIME_LIBC_HOOKS_H
#define ICC_RUNTIME_LIBC_HOOKS_H

#include "runtime/core/process.h"

#include <pthread.h>
#include <signal.h>

/* These names are reserved for libc, so no program has taken them. */
unsigned long __getauxval(unsigned long type);
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*function)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int executes);

typedef int SetAction(int number, const struct sigaction *wanted, struct sigaction *old);

typedef struct {
    const char *is_single_threaded; /* glibc has this flag since 2.32; else NULL */
    uintptr_t abort;
    SetAction *musl_sigaction; /* NULL for glibc */
} LibcTraits;

Host describe_host(char *const *environment, LibcTraits traits);
bool is_musl(void);

/* abort() would do the same, but behind the runtime's back. */
void stop_ignoring_abort(void);

/* Sets errno from the result of a system call. */
long libc_result(long result);

/* libc may start threads of its own from now on. */
void expect_threads(void);

/* Raises a reason if libc knows of threads that passed no hook, or may have cancelled one anywhere.
 */
void check_threads(void);

int hooked_sigaction(int number, const struct sigaction *wanted, struct sigaction *old);
int hooked_sigaltstack(const stack_t *wanted, stack_t *old);

typedef struct {
    bool is_made; /* by the runtime; otherwise it is left to the caller */
    long result;
} Routed;

Routed route_libc_call(long number, long a, long b, long c, long d, long e);

void before_exec(int folder, const char *path);

/* Takes and returns the result of an exec that has come back. */
int after_exec(int result);

/* libc resumes a signal's context without the runtime, and without all of its registers. */
void note_context_switch(const ucontext_t *target);

/* Cancellation at any instruction goes through a handler of libc's that cannot be wrapped. */
void note_cancel_type(int type);

#endif
