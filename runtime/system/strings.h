/* The few string functions that the runtime uses. It has its own, as local symbols. */
#ifndef ICC_RUNTIME_STRINGS_H
#define ICC_RUNTIME_STRINGS_H

#include <stdint.h>
#include <string.h>

/* Reads the digits at *text, in base 10 or 16, and moves past them. */
uint64_t take_number(const char **text, unsigned base);

/* What follows `prefix` in `text`, or NULL. */
const char *after_prefix(const char *text, const char *prefix);

#endif
