#include "runtime/system/output.h"

#include <errno.h>
#include <linux/limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>

enum {
    POLL_MILLISECONDS = 50,
    HURRIED_MILLISECONDS = 400
};

_Atomic bool is_in_a_hurry;

static bool is_asked_to_end(void)
{
    const SignalSet requests = signal_bit(SIGTERM) | signal_bit(SIGINT) | signal_bit(SIGHUP) |
                               signal_bit(SIGQUIT) | signal_bit(SIGALRM);
    return is_in_a_hurry || pending_signals() & requests;
}

static bool has_room(int file)
{
    struct pollfd request = {.fd = file, .events = POLLOUT};
#ifdef SYS_poll
    return KERNEL(poll, &request, 1, POLL_MILLISECONDS) != 0;
#else
    return KERNEL(ppoll, &request, 1,
                  (&(struct timespec){0, POLL_MILLISECONDS * (long)MILLISECOND})) != 0;
#endif
}

/* Signals are blocked here, so a blocking write could outlast any attempt to end the program. */
static bool wait_for_reader(const Output *out)
{
    for (int64_t waited = 0; !has_room(out->file);) {
        waited += POLL_MILLISECONDS;
        if (waited >= out->patience || (waited >= HURRIED_MILLISECONDS && is_asked_to_end()))
            return false;
    }
    return true;
}

static long write_part(const Output *out, const char *data, size_t size)
{
    if (!out->patience)
        return write_harmlessly(out->file, data, size);
    return wait_for_reader(out)
               ? write_harmlessly(out->file, data, size < PIPE_BUF ? size : PIPE_BUF)
               : -ETIMEDOUT;
}

static void write_out(Output *out, const char *data, size_t size)
{
    for (size_t done = 0; done < size && !out->error;) {
        const long written = write_part(out, data + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written != -EINTR)
            out->error = written ? (int)-written : EIO;
    }
}

void expect_reader(Output *out, int32_t patience)
{
    struct stat status = {0};
    KERNEL(fstat, out->file, &status);
    out->patience = S_ISREG(status.st_mode) ? 0 : patience;
}

void flush(Output *out)
{
    if (out->file == NO_FILE)
        out->error = ENAMETOOLONG;
    write_out(out, out->buffer, out->used);
    out->used = 0;
}

void put_bytes(Output *out, const void *data, size_t size)
{
    if (size > out->capacity) {
        flush(out);
        write_out(out, data, size);
        return;
    }
    for (size_t done = 0; done < size && !out->error;) {
        if (out->used == out->capacity)
            flush(out);
        const size_t room = out->capacity - out->used;
        const size_t part = size - done < room ? size - done : room;
        memcpy(out->buffer + out->used, (const char *)data + done, part);
        out->used += part;
        done += part;
    }
}

void put(Output *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static void put_digits(Output *out, uint64_t number, bool grouped)
{
    char digits[32];
    size_t start = sizeof digits;
    do {
        if (grouped && (sizeof digits - start) % 4 == 3)
            digits[--start] = ',';
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    put_bytes(out, digits + start, sizeof digits - start);
}

void put_number(Output *out, uint64_t number)
{
    put_digits(out, number, false);
}

size_t grouped_width(uint64_t number)
{
    size_t digits = 1;
    while (number /= 10)
        digits++;
    return digits + (digits - 1) / 3;
}

void put_grouped(Output *out, uint64_t number, size_t width)
{
    for (size_t column = grouped_width(number); column < width; column++)
        put(out, " ");
    put_digits(out, number, true);
}

void put_escaped(Output *out, const char *text)
{
    bool in_control = false;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const bool starts_c1_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;
        if (*c < ' ' || *c == 0x7f || starts_c1_control || in_control) {
            const char octal[] = {'\\', (char)('0' + (*c >> 6)), (char)('0' + (*c >> 3 & 7)),
                                  (char)('0' + (*c & 7))};
            put_bytes(out, octal, sizeof octal);
        } else {
            put_bytes(out, c, 1);
        }
        in_control = starts_c1_control;
    }
}

void put_error(Output *out, int error)
{
    static const struct {
        int error;
        char text[28];
    } common[] = {
        {ENOENT, "No such file or directory"},
        {ENOTDIR, "Not a directory"},
        {EISDIR, "Is a directory"},
        {EACCES, "Permission denied"},
        {EPERM, "Operation not permitted"},
        {EROFS, "Read-only file system"},
        {ENOSPC, "No space left on device"},
        {EDQUOT, "Disk quota exceeded"},
        {EFBIG, "File too large"},
        {EPIPE, "Broken pipe"},
        {EMFILE, "Too many open files"},
        {ENOMEM, "Cannot allocate memory"},
        {ETIMEDOUT, "Its reader has stalled"},
        {ENAMETOOLONG, "File name too long"},
    };
    for (size_t i = 0; i < COUNT_OF(common); i++)
        if (common[i].error == error) {
            put(out, common[i].text);
            return;
        }
    put(out, "error ");
    put_number(out, (uint64_t)error);
}

const char *as_string(Output *out)
{
    put_bytes(out, "", 1);
    return out->error ? "" : out->buffer;
}

size_t read_numbered_file(const char *prefix, int number, const char *suffix, char *text,
                          size_t capacity)
{
    char buffer[64];
    Output path = OUTPUT_TO(NO_FILE, buffer);
    put(&path, prefix);
    put_number(&path, (uint64_t)number);
    put(&path, suffix);
    return read_file(as_string(&path), text, capacity);
}
