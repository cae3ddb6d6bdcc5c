/* Slices of bytes, and a buffer to build them in. */
#ifndef ICC_SUPPORT_TEXT_H
#define ICC_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* Not terminated, and not owned. */
typedef struct {
    const char *at;
    size_t length;
} Text;

#define TEXT_ARGS(text) (int)(text).length, (text).at /* for "%.*s" */

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && (!a.length || !memcmp(a.at, b.at, a.length));
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts(Text text, const char *prefix)
{
    return text.length >= strlen(prefix) && !memcmp(text.at, prefix, strlen(prefix));
}

static inline bool text_ends(Text text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return text.length >= length && !memcmp(text.at + text.length - length, suffix, length);
}

static inline Text text_skip(Text text, size_t count)
{
    return (Text){text.at + count, text.length - count};
}

char *text_to_string(Text text);

/* All zeros is empty. */
typedef struct {
    char *at;
    size_t length, capacity;
    FILE *drain; /* if set, the contents go there whenever room is needed */
} Buffer;

/* Makes room for more than `extra` bytes. */
void buffer_reserve(Buffer *buffer, size_t extra);
void buffer_drain(Buffer *buffer);

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t length)
{
    if (!length)
        return;
    if (!buffer->at || buffer->capacity - buffer->length <= length)
        buffer_reserve(buffer, length);
    memcpy(buffer->at + buffer->length, bytes, length);
    buffer->length += length;
}

void buffer_add_number(Buffer *buffer, unsigned long number);
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline void buffer_add_text(Buffer *buffer, Text text)
{
    buffer_add(buffer, text.at, text.length);
}

static inline void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, string, strlen(string));
}

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->at ? buffer->at : "", buffer->length};
}

#endif
