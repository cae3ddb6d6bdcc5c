#include "asmrewrite/text/quote.h"

#include "asmrewrite/text/tokens.h"

#include <stdio.h>

typedef struct {
    char text[7];
    uint8_t length;
} Spelling;

/* Most of a plan is small numbers, so an escape is no longer than the next byte makes necessary. */
static const Spelling *spellings(void)
{
    static Spelling table[2 * 256]; /* by byte, then again for when a digit follows */
    for (unsigned i = 0; i < COUNT_OF(table) && !table[COUNT_OF(table) - 1].length; i++) {
        const unsigned c = i % 256;
        const bool is_plain = c >= ' ' && c != '"' && c != '\\' && c < 0xff;
        Spelling *entry = &table[i];
        entry->length = (uint8_t)(is_plain ? sprintf(entry->text, "%c", c)
                                           : sprintf(entry->text, "\\%0*o", i < 256 ? 1 : 3, c));
    }
    return table;
}

void add_quoted(Buffer *out, Text bytes)
{
    const Spelling *table = spellings();
    buffer_reserve(out, bytes.length * strlen("\\377") + sizeof *table + 2);
    char *end = out->at + out->length;
    *end++ = '"';
    for (size_t i = 0; i < bytes.length; i++) {
        const bool digit_follows = i + 1 < bytes.length && is_digit(bytes.at[i + 1]);
        const Spelling *entry = &table[digit_follows * 256 + (unsigned char)bytes.at[i]];
        memcpy(end, entry, sizeof *entry);
        end += entry->length;
    }
    *end++ = '"';
    out->length = (size_t)(end - out->at);
}
