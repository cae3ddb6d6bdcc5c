/* Building and running other programs' command lines. */
#ifndef ICC_SUPPORT_COMMAND_H
#define ICC_SUPPORT_COMMAND_H

#include "support/memory.h"
#include "support/text.h"

#include <sys/types.h>

/* The words of a command, with no null at the end. */
typedef VEC(const char *) Command;

void command_append(Command *command, const Command *words);

/* Runs `command`, found on PATH, and returns its wait status. If `messages` is not null, it
 * collects what the command writes to standard output and error. A command that cannot be started
 * gets one line on standard error, and a shell's exit status: 127 or 126.
 *
 * SIGINT, SIGTERM, SIGHUP and SIGQUIT are passed on to the command. Once it has ended, they run
 * the function given to on_interrupt() and end this process too. */
int run_command(const Command *command, Buffer *messages);

void on_interrupt(void (*clean_up)(void));

/* While run_command() waits, it calls `attend` whenever `descriptor` (if not negative) can be read
 * or a child has ended. `attend` must not reap the command. */
void while_waiting(int descriptor, void (*attend)(pid_t command));

/* Ends this process as the one with `wait_status` ended. */
_Noreturn void exit_like(int wait_status);

/* As a target triple starts. */
#ifdef __aarch64__
#define OWN_CPU "aarch64"
#else
#define OWN_CPU "x86_64"
#endif

/* The usual name of such a program as `as`, for code of that CPU. */
const char *binutils_program(const char *cpu, const char *name);

#endif
