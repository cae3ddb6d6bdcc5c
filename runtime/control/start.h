/* Starts the core in a process, and again in each child. */
#ifndef ICC_RUNTIME_START_H
#define ICC_RUNTIME_START_H

#include "runtime/code/modules.h"
#include "runtime/core/process.h"

/* Wakes it too, if the environment asks for anything. */
void start_core(const Host *description);
void wake_core(void);

/* Lets a module's code call into a core that is awake. Needs the lock. */
void wake_module(const Module *module);

#endif
