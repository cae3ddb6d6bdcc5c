#include "support/command.h"

#include "support/files.h"

#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*interrupt_clean_up)(void);

void on_interrupt(void (*clean_up)(void))
{
    interrupt_clean_up = clean_up;
}

static struct {
    int descriptor;
    void (*attend)(pid_t command);
} watch;

void while_waiting(int descriptor, void (*attend)(pid_t command))
{
    watch.descriptor = descriptor;
    watch.attend = attend;
}

void command_append(Command *command, const Command *words)
{
    VEC_EACH(word, *words)
        VEC_PUSH(*command, *word);
}

static _Noreturn void die_by(int signal_number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    signal(signal_number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
    _exit(128 + signal_number);
}

void exit_like(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        die_by(WTERMSIG(wait_status));
    exit(WEXITSTATUS(wait_status));
}

/* SIGCHLD, and each interrupt that we were not told to ignore. */
static sigset_t awaited_signals(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (!sigaction(interrupts[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, interrupts[i]);
    }
    return awaited;
}

static int spawn(pid_t *child, const Command *command, const Scratch *output, const sigset_t *mask)
{
    Command words = {0};
    command_append(&words, command);
    VEC_PUSH(words, NULL);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output) {
        posix_spawn_file_actions_adddup2(&actions, output->descriptor, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output->descriptor, STDERR_FILENO);
    }
    const int error =
        posix_spawnp(child, command->at[0], &actions, &attributes, (char **)words.at, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    free(words.at);
    return error;
}

/* May return -1 with no signal. */
static int next_signal(pid_t child, const sigset_t *awaited)
{
    if (!watch.attend)
        return sigwaitinfo(awaited, NULL);
    enum {
        MILLISECONDS_WITHOUT_SIGNALFD = 10
    };
    const int signals = signalfd(-1, awaited, SFD_CLOEXEC);
    struct pollfd events[] = {{signals, POLLIN, 0}, {watch.descriptor, POLLIN, 0}};
    poll(events, COUNT_OF(events), signals < 0 ? MILLISECONDS_WITHOUT_SIGNALFD : -1);
    if (signals >= 0)
        close(signals);
    const int received = sigtimedwait(awaited, NULL, &(struct timespec){0});
    watch.attend(child);
    return received;
}

static int await(pid_t child, const sigset_t *awaited)
{
    int status, interrupt = 0;
    for (pid_t ended; (ended = waitpid(child, &status, WNOHANG)) != child;) {
        if (ended < 0)
            err(EXIT_FAILURE, "waitpid");
        const int received = next_signal(child, awaited);
        if (received > 0 && received != SIGCHLD) {
            interrupt = received;
            kill(child, interrupt);
        }
    }
    /* Ctrl-C reaches the whole group, and the child may have died of it before we looked. */
    const struct timespec now = {0};
    for (int received; !interrupt && (received = sigtimedwait(awaited, NULL, &now)) > 0;)
        if (received != SIGCHLD)
            interrupt = received;
    if (interrupt) {
        if (interrupt_clean_up)
            interrupt_clean_up();
        die_by(interrupt);
    }
    return status;
}

int run_command(const Command *command, Buffer *messages)
{
    const Scratch output = messages ? scratch_create((Text){0}) : (Scratch){0};
    const sigset_t awaited = awaited_signals();
    sigset_t mask;
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, there would be no status to wait for */
    sigprocmask(SIG_BLOCK, &awaited, &mask);

    pid_t child;
    int status;
    const int error = spawn(&child, command, messages ? &output : NULL, &mask);
    if (error) {
        warnx("cannot run %s: %s", command->at[0], strerror(error));
        status = W_EXITCODE(error == ENOENT ? 127 : 126, 0);
    } else {
        status = await(child, &awaited);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);

    if (messages) {
        const Buffer said = scratch_read(&output);
        buffer_add_text(messages, buffer_text(&said));
        free(said.at);
        scratch_close(&output);
    }
    return status;
}

const char *binutils_program(const char *cpu, const char *name)
{
    return strcmp(cpu, OWN_CPU) ? format_string("%s-linux-gnu-%s", cpu, name) : name;
}
