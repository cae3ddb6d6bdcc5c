#include "runtime/system/strings.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    typedef uint64_t __attribute__((may_alias, aligned(1))) Word;
    size_t i = 0;
    for (; size - i >= sizeof(Word); i += sizeof(Word))
        *(Word *)((char *)to + i) = *(const Word *)((const char *)from + i);
    for (; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = (char)byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    for (; *left && *left == *right; left++)
        right++;
    return (unsigned char)*left - (unsigned char)*right;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

const char *after_prefix(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

uint64_t take_number(const char **text, unsigned base)
{
    for (uint64_t number = 0;; ++*text) {
        const char c = **text;
        if (c >= '0' && c <= '9')
            number = number * base + (unsigned)(c - '0');
        else if (base == 16 && c >= 'a' && c <= 'f')
            number = number * base + (unsigned)(c - 'a' + 10);
        else
            return number;
    }
}
