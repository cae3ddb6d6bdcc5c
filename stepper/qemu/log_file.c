#include "stepper/qemu/log_file.h"

#include "stepper/qemu/inject.h"
#include "support/memory.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    FREED_AT_ONCE = 1 << 21, /* whole pages, of any size */
};

int log_descriptor(void)
{
    static int descriptor;
    if (!descriptor)
        descriptor = MIN(getdtablesize(), FD_SETSIZE) - 1;
    return descriptor;
}

bool log_attach(LogFile *log, pid_t tid)
{
    const long made =
        inject_syscall(tid, SYS_memfd_create, (uint64_t[3]){inject_empty_string(tid), MFD_CLOEXEC});
    long result = made;
    if (result >= 0)
        result = inject_syscall(
            tid, SYS_dup3, (uint64_t[3]){(uint64_t)made, (uint64_t)log_descriptor(), O_CLOEXEC});
    if (result >= 0)
        result = inject_syscall(tid, SYS_close, (uint64_t[3]){(uint64_t)made});
    if (result == -ESRCH)
        return false;
    if (result < 0)
        errx(EXIT_FAILURE, "cannot make a log for QEMU: %s", strerror((int)-result));
    char *path = format_string("/proc/%d/fd/%d", tid, log_descriptor());
    *log = (LogFile){.file = open(path, O_RDWR | O_CLOEXEC)};
    if (log->file < 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    free(path);
    return true;
}

off_t log_backlog(const LogFile *log)
{
    struct stat status;
    if (fstat(log->file, &status))
        err(EXIT_FAILURE, "cannot read QEMU's log");
    return status.st_size - log->position;
}

static void hand_over_lines(Buffer *text, LineReader *read_line, void *context)
{
    char *line = text->at;
    const char *const end = text->at + text->length;
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
        *newline = '\0';
        read_line(line, context);
    }
    text->length = (size_t)(end - line);
    memmove(text->at, line, text->length);
}

void log_read(LogFile *log, off_t size, LineReader *read_line, void *context)
{
    for (const off_t end = log->position + size; log->position < end;) {
        buffer_reserve(&log->rest, CHUNK_SIZE);
        const ssize_t length = pread(log->file, log->rest.at + log->rest.length,
                                     (size_t)MIN(end - log->position, CHUNK_SIZE), log->position);
        if (length <= 0)
            err(EXIT_FAILURE, "cannot read QEMU's log");
        const off_t stretch = log->position - log->position % FREED_AT_ONCE;
        log->position += length;
        if (log->position - stretch >= FREED_AT_ONCE)
            fallocate(log->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, stretch,
                      FREED_AT_ONCE);
        log->rest.length += (size_t)length;
        hand_over_lines(&log->rest, read_line, context);
    }
}

void log_close(const LogFile *log)
{
    close(log->file);
    free(log->rest.at);
}
