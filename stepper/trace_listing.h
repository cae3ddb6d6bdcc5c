/* --trace: a line for each instruction, as it completes. */
#ifndef ICC_STEPPER_TRACE_LISTING_H
#define ICC_STEPPER_TRACE_LISTING_H

#include "report/cpu/cpu.h"
#include "stepper/module.h"

typedef VEC(const char *) Globs;

/* Code must match one glob of each kind that has any. */
typedef struct {
    Globs functions, modules;
} TraceFilters;

void trace_listing_start(FILE *out, const Cpu *cpu, const TraceFilters *filters, bool shows_stack);

/* Does nothing unless the listing has been started. `sp` is from before the instruction. */
void trace_listing_add(pid_t tid, uint64_t sp, const Site *site);

/* Where a stack comes from, if no instruction shows it. Listed only with the stack pointer. */
void trace_listing_note_handler(pid_t tid);
void trace_listing_note_fork(pid_t child, pid_t parent);

bool trace_listing_is_empty(void);

#endif
