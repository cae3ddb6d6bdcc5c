/* The memory of a traced process, shared by its threads and by a vfork child.
 *
 * To run other code at full speed, the chosen modules' code is covered: every byte of it becomes a
 * breakpoint, so a call, a return, a signal handler or an exception all stop on arrival. */
#ifndef ICC_STEPPER_SPACE_H
#define ICC_STEPPER_SPACE_H

#include "stepper/module.h"

typedef struct Space Space;

typedef struct {
    Classifier *classify;
    bool is_emulated;   /* so it lies among the emulator's data, and is not mapped as executable */
    uint8_t breakpoint; /* for space_cover() */
} CodeRules;

Space *space_open(Modules *modules, pid_t tid, const CodeRules *rules);
Space *space_share(Space *space);
void space_release(Space *space);

/* Call when mappings may have changed, with the code uncovered. */
void space_forget_mappings(Space *space);

/* Here and below, `tid` is any task that uses the space. If it is gone, what was known stays. */
void space_read_mappings(Space *space, pid_t tid);

bool space_is_chosen(Space *space, pid_t tid, uint64_t address);

/* Null if no code is mapped there. The code must be uncovered. */
Site *space_site(Space *space, pid_t tid, uint64_t address);

/* False if it is not safe: another task uses the space, or the code can be written to. */
bool space_cover(Space *space);
void space_uncover(Space *space);
bool space_covers(const Space *space, uint64_t address);

#endif
