/* The counts of the chosen modules as JSON, once tracing is over. */
#ifndef ICC_STEPPER_JSON_H
#define ICC_STEPPER_JSON_H

#include "stepper/module.h"

#include <stdio.h>

/* False sets errno. */
bool write_json(FILE *out, const Modules *modules);

#endif
