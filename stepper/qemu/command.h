/* Which programs QEMU runs, and with what command. */
#ifndef ICC_STEPPER_QEMU_COMMAND_H
#define ICC_STEPPER_QEMU_COMMAND_H

#include <stdbool.h>

/* No such file can exist, so QEMU fails to open it, and is handed a descriptor in its place. */
#define QEMU_LOG_NAME "/dev/null/icc-step"

typedef struct {
    const char *path;     /* of the program */
    char *const *command; /* ends with a null */
    bool by_blocks, reads_stack;
} Emulation;

/* The file that execvp() would run, as a new string, if it is an AArch64 program. Or else null. */
char *find_aarch64_program(const char *name);

/* A new array that ends with a null. */
char **qemu_command(const Emulation *emulation);

#endif
