/* A seccomp filter that stops QEMU at the few system calls that must wait for its log to be read.
 * The message of each stop says why. */
#ifndef ICC_STEPPER_QEMU_FILTER_H
#define ICC_STEPPER_QEMU_FILTER_H

typedef enum {
    CALL_MAPS,     /* may take away code that the log names */
    CALL_EXECS,    /* takes all of it away */
    CALL_PRINTS,   /* writes to standard output or error */
    CALL_CLOSES,   /* close_range, which may reach the log */
    CALL_REPLACES, /* puts another file at the descriptor of the log */
} FilteredCall;

/* In the process that is to become QEMU. It also makes `close` refuse the descriptor of the log,
 * as it would any that the program had not opened. */
void install_filter(void);

#endif
