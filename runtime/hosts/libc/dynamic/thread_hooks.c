/* The ways to make libc start a thread. */
#include "runtime/core/reasons.h"
#include "runtime/counting/attach.h"
#include "runtime/hosts/libc/dynamic/redirect.h"
#include "runtime/hosts/libc/launch.h"
#include "runtime/hosts/libc/libc_hooks.h"

#include <aio.h>
#include <mqueue.h>
#include <netdb.h>
#include <threads.h>

HOOK(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*function)(void *),
      void *argument))
{
    return hooked_pthread_create(real_pthread_create, thread, attributes, function, argument);
}

HOOK(int, thrd_create, (thrd_t * thread, thrd_start_t function, void *argument))
{
    return hooked_thrd_create(real_thrd_create, thread, function, argument);
}

static void run_notification(union sigval value)
{
    const Launch *launch = value.sival_ptr;
    attach_thread();
    launch->function.notification((union sigval){.sival_ptr = launch->argument});
}

/* Nothing tells when the last notification has run, so records are shared and never freed. */
static Launch *notification_launch(const struct sigevent *event)
{
    enum {
        LIST_COUNT = 1021
    };
    static Launch *lists[LIST_COUNT];
    void *argument = event->sigev_value.sival_ptr;
    Launch **list = &lists[(uintptr_t)argument % LIST_COUNT];
    const SignalSet mask = lock_core();
    Launch *launch = *list;
    while (launch && (launch->function.notification != event->sigev_notify_function ||
                      launch->argument != argument))
        launch = launch->next;
    if (!launch && (launch = allocate(&lasting, sizeof *launch))) {
        *launch =
            (Launch){*list, {.notification = event->sigev_notify_function}, .argument = argument};
        *list = launch;
    }
    unlock_core(mask);
    return launch;
}

/* The event to give to libc: `event` itself, or `copy` if libc is to start a thread for it. */
static struct sigevent *attached_event(struct sigevent *event, struct sigevent *copy)
{
    expect_threads();
    if (!event || event->sigev_notify != SIGEV_THREAD || !is_awake())
        return event;
    *copy = *event;
    copy->sigev_notify_function = run_notification;
    copy->sigev_value.sival_ptr = notification_launch(event);
    if (copy->sigev_value.sival_ptr)
        return copy;
    mark_inexact(REASON_NO_MEMORY);
    return event;
}

HOOK(int, timer_create, (clockid_t clock, struct sigevent *event, timer_t *timer))
{
    struct sigevent copy;
    return real_timer_create(clock, attached_event(event, &copy), timer);
}

HOOK(int, mq_notify, (mqd_t queue, struct sigevent *event))
{
    struct sigevent copy;
    return real_mq_notify(queue, attached_event(event, &copy));
}

HOOK(int, getaddrinfo_a, (int mode, struct gaicb **requests, int count, struct sigevent *event))
{
    struct sigevent copy;
    return real_getaddrinfo_a(mode, requests, count, attached_event(event, &copy));
}

/* libc reads this event later, from the program's own memory, so it cannot be replaced. */
static struct aiocb *checked(struct aiocb *request)
{
    expect_threads();
    if (request && request->aio_sigevent.sigev_notify == SIGEV_THREAD)
        mark_inexact(REASON_UNSEEN_THREAD);
    return request;
}

HOOK(int, aio_read, (struct aiocb * request))
{
    return real_aio_read(checked(request));
}

HOOK(int, aio_write, (struct aiocb * request))
{
    return real_aio_write(checked(request));
}

HOOK(int, aio_fsync, (int operation, struct aiocb *request))
{
    return real_aio_fsync(operation, checked(request));
}

HOOK(int, lio_listio, (int mode, struct aiocb *const *requests, int count, struct sigevent *event))
{
    struct sigevent copy;
    for (int i = 0; i < count; i++)
        checked(requests[i]);
    return real_lio_listio(mode, requests, count, attached_event(event, &copy));
}

const Hook thread_hooks[] = {
    HOOK_OF(pthread_create), HOOK_OF(thrd_create),
    HOOK_OF(timer_create),   HOOK_OF(mq_notify),
    HOOK_OF(getaddrinfo_a),  HOOK_OF(aio_read),
    HOOK_OF(aio_write),      HOOK_OF(aio_fsync),
    HOOK_OF(lio_listio),     {0},
};
