/* Buffered output, to a file or to the buffer alone. */
#ifndef ICC_RUNTIME_OUTPUT_H
#define ICC_RUNTIME_OUTPUT_H

#include "runtime/system/kernel.h"

enum {
    NO_FILE = -1,
    PATIENCE_FOR_MESSAGES = 2000,
};

typedef struct {
    char *buffer;
    size_t capacity, used;
    int file;
    int error;        /* the first one; nothing is written after it */
    int32_t patience; /* see expect_reader() */
} Output;

#define OUTPUT_TO(descriptor, array) ((Output){array, sizeof(array), 0, descriptor, 0, 0})

/* If the file is a pipe, socket or terminal, gives up when it takes nothing for `patience`
 * milliseconds; and much sooner in a hurry, or if a signal asks the program to end. */
void expect_reader(Output *out, int32_t patience);
extern _Atomic bool is_in_a_hurry;

void put_bytes(Output *out, const void *data, size_t size);
void put(Output *out, const char *text);
void put_number(Output *out, uint64_t number);

/* With commas between the thousands, right-aligned in `width` columns. */
void put_grouped(Output *out, uint64_t number, size_t width);
size_t grouped_width(uint64_t number);

/* Text from the user, with control characters escaped. */
void put_escaped(Output *out, const char *text);
void put_error(Output *out, int error);
void flush(Output *out);

/* The text of an output with no file: "" if it did not fit. */
const char *as_string(Output *out);

/* Reads a small file named prefix, number, suffix, as read_file() does. */
size_t read_numbered_file(const char *prefix, int number, const char *suffix, char *text,
                          size_t capacity);

#endif
