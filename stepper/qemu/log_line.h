/* The lines of QEMU's log. It names a thread in three ways: by a number, by the address of its
 * record, and by the address of the registers within that record. */
#ifndef ICC_STEPPER_QEMU_LOG_LINE_H
#define ICC_STEPPER_QEMU_LOG_LINE_H

#include <stdint.h>

/* In a block's flags: the most instructions that a block may hold, or 0 for any number. */
enum {
    BLOCK_LIMIT_MASK = 0x1ff
};

typedef enum {
    LINE_OTHER,
    LINE_BASE,        /* QEMU adds `address` to each of the program's, to get its own */
    LINE_BLOCK,       /* thread number `thread` is about to run the block at `address` */
    LINE_STOPPED,     /* some thread did not run the block at `address` after all */
    LINE_TRANSLATING, /* the next lines list a block */
    LINE_LISTED,      /* it has an instruction at `address` */
    LINE_PC,          /* the next lines hold the registers of a thread that is at `address` */
    LINE_SP,          /* its stack pointer is `address` */
    LINE_NEW_THREAD,  /* its number is `thread` */
    LINE_RECORD,      /* the record of the newest thread is at `thread` */
    LINE_THREAD_END,  /* its record was at `thread` */

    /* In these, `thread` is the address of the registers. */
    LINE_FAULT,     /* it has raised the signal `number` */
    LINE_HANDLER,   /* it enters a signal handler, whose frame is at `address` */
    LINE_SIGRETURN, /* it returns through that frame */
} LineKind;

typedef struct {
    LineKind kind;
    uint64_t thread, address;
    uint32_t number; /* in LINE_BLOCK: the flags that it was compiled with */
} LogLine;

LogLine parse_log_line(const char *text);

#endif
