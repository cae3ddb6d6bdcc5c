/* Runs a program under ptrace and follows all its threads and descendants to their end. */
#ifndef ICC_STEPPER_TRACER_H
#define ICC_STEPPER_TRACER_H

#include "stepper/module.h"

typedef struct {
    bool has_started; /* if not, the reason has been printed */
    int wait_status;  /* of the first process */
} Outcome;

/* `command` ends with a null. The counts are left in `modules`. */
Outcome trace_program(char *const *command, Modules *modules);

#endif
