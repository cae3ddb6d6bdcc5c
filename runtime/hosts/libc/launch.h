/* Starts threads and cloned processes through the runtime, which meets them before they run. */
#ifndef ICC_RUNTIME_LAUNCH_H
#define ICC_RUNTIME_LAUNCH_H

#include "runtime/threads/thread.h"

#include <pthread.h>
#include <threads.h>

typedef int CreateFunction(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
typedef int CloneFunction(int (*)(void *), void *, int, void *, void *, void *, void *);

/* What a new thread is to run. */
typedef struct Launch {
    struct Launch *next;
    union {
        void *(*posix)(void *);
        int (*returning_int)(void *);
        void (*notification)(union sigval);
    } function;
    void *argument;
    Thread *thread;
} Launch;

/* A hook that starts threads in any other way must call expect_threads(). */
int hooked_pthread_create(CreateFunction *create, pthread_t *thread,
                          const pthread_attr_t *attributes, void *(*function)(void *),
                          void *argument);
int hooked_thrd_create(int (*create)(thrd_t *, thrd_start_t, void *), thrd_t *thread,
                       thrd_start_t function, void *argument);
int hooked_clone(CloneFunction *clone_function, int (*function)(void *), void *stack, int flags,
                 void *argument, void *parent_tid, void *tls, void *child_tid);

#endif
