/* One traced thread: what each of its stops means for the counts, and how it goes on. */
#ifndef ICC_STEPPER_X86_64_TASK_H
#define ICC_STEPPER_X86_64_TASK_H

#include "stepper/space.h"
#include "stepper/x86_64/cpu.h"

typedef struct {
    pid_t tid;
    Space *space;    /* null until the event that created the task has been seen */
    bool is_waiting; /* stopped until then */
    bool has_run;

    bool is_stepping; /* and not running at full speed */
    Site *pending;    /* what it was last told to step, if there is code */
    uint64_t pending_pc, pending_sp;
    const Site *previous; /* what it completed just before that, if known */

    /* Where a signal last caught it about to go round a loop that starts its function. */
    uint64_t interrupted_pc, interrupted_sp;
} Task;

/* Each of these takes a stopped task, counts what it has completed, and resumes it. */
void task_after_signal(Task *task, int signal);
void task_after_syscall_stop(Task *task);
void task_after_event(Task *task);

/* Job control may stop a task between an instruction and its trap, so this counts nothing. */
void task_after_pause(Task *task);

/* The task will run no more of its program: it is ending, gone, or has called exec. */
void task_finish(Task *task, bool can_be_read);

#endif
