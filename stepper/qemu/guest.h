/* One emulated process: what each line of its log adds to the counts.
 *
 * QEMU logs a block before it runs it, so a block is pending until its thread's next line shows
 * what became of it. With -singlestep, a block is one instruction. */
#ifndef ICC_STEPPER_QEMU_GUEST_H
#define ICC_STEPPER_QEMU_GUEST_H

#include "stepper/qemu/command.h"
#include "stepper/qemu/log_line.h"
#include "stepper/space.h"

typedef struct Guest Guest;

Guest *guest_open(Modules *modules, const Emulation *emulation, pid_t pid);

/* The log of `parent` must have been read up to the fork, which its task `forker` made. */
Guest *guest_fork(const Guest *parent, pid_t forker, pid_t child);

/* The line's code must be in the mappings that were read last. */
void guest_follow(Guest *guest, const LogLine *line);

/* The newest thread in the log is this task, unless it has one already. */
void guest_name_thread(Guest *guest, pid_t tid);

/* Call when they may have changed. `tid` is a stopped task of the process. */
void guest_read_mappings(Guest *guest, pid_t tid);

/* Call at the end of the log. */
void guest_close(Guest *guest);

#endif
