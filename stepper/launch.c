#include "stepper/launch.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <unistd.h>

enum {
    TRACE_OPTIONS = PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE |
                    PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
                    PTRACE_O_TRACEEXIT,
};

static _Noreturn void become_program(char *const *command, void (*install_filter)(void),
                                     const int gate[2])
{
    char none;
    close(gate[1]);
    while (read(gate[0], &none, 1) < 0 && errno == EINTR)
        continue;
    if (install_filter)
        install_filter();
    execvp(command[0], command);
    const int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    warn("cannot run %s", command[0]);
    _exit(status);
}

/* The child waits for the pipe to close, which happens once it is being traced. */
pid_t launch(char *const *command, void (*install_filter)(void))
{
    int gate[2];
    if (pipe2(gate, O_CLOEXEC))
        err(EXIT_FAILURE, "cannot make a pipe");
    const pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "cannot start a process");
    if (!child)
        become_program(command, install_filter, gate);
    const long options = TRACE_OPTIONS | (install_filter ? PTRACE_O_TRACESECCOMP : 0);
    if (ptrace(PTRACE_SEIZE, child, NULL, options)) {
        warn("cannot trace %s", command[0]);
        kill(child, SIGKILL);
        exit(EXIT_FAILURE);
    }
    close(gate[0]);
    close(gate[1]);
    /* The terminal sends these to the program too, and its counts are still wanted. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    return child;
}

pid_t event_task(pid_t tid)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message);
    return (pid_t)message;
}
