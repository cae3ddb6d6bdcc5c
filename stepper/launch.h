/* Starts a command under ptrace, with all its threads and descendants. */
#ifndef ICC_STEPPER_LAUNCH_H
#define ICC_STEPPER_LAUNCH_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

enum {
    SYSCALL_STOP = SIGTRAP | 0x80,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

typedef struct {
    bool has_started; /* if not, the reason has been printed */
    int wait_status;  /* of the first process */
} Outcome;

/* `command` ends with a null. `install_filter`, unless null, runs in the child before exec, and
 * the stops that its seccomp filter asks for are reported. */
pid_t launch(char *const *command, void (*install_filter)(void));

/* The task that the event at which `tid` has stopped is about, or 0. */
pid_t event_task(pid_t tid);

#endif
