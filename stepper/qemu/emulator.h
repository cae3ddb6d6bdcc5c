/* Runs an AArch64 program in QEMU, and follows all its threads and descendants to their end. */
#ifndef ICC_STEPPER_QEMU_EMULATOR_H
#define ICC_STEPPER_QEMU_EMULATOR_H

#include "stepper/launch.h"
#include "stepper/module.h"
#include "stepper/qemu/command.h"

/* The counts are left in `modules`. */
Outcome emulate_program(const Emulation *emulation, Modules *modules);

#endif
