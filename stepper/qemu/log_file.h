/* The log of one QEMU process: a file in memory, whose pages are freed as they are read.
 *
 * A pipe would lose lines, since QEMU does not repeat a write that a signal interrupts. One file
 * for all would mix a parent's lines with its child's, and nothing in them tells which is which. */
#ifndef ICC_STEPPER_QEMU_LOG_FILE_H
#define ICC_STEPPER_QEMU_LOG_FILE_H

#include "support/text.h"

#include <sys/types.h>

typedef struct {
    int file;
    off_t position;
    Buffer rest; /* the start of a line */
} LogFile;

typedef void LineReader(const char *line, void *context);

/* Where QEMU holds its log: far from the descriptors that a program comes by. */
int log_descriptor(void);

/* Puts a new log there, in a task that has just left a system call. False if it was killed. */
bool log_attach(LogFile *log, pid_t tid);

/* How many bytes have been written but not read. */
off_t log_backlog(const LogFile *log);

/* Reads that many, and hands over each whole line without its newline. */
void log_read(LogFile *log, off_t size, LineReader *read_line, void *context);

void log_close(const LogFile *log);

#endif
