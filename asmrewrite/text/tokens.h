/* Taking a statement's operands apart. */
#ifndef ICC_ASMREWRITE_TEXT_TOKENS_H
#define ICC_ASMREWRITE_TEXT_TOKENS_H

#include "support/memory.h"
#include "support/text.h"

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Letters, digits, _ . $ and all that is not ASCII. */
static inline bool is_name_character(char c)
{
    static const uint64_t names[4] = {0x03ff401000000000, 0x07fffffe87fffffe, UINT64_MAX,
                                      UINT64_MAX};
    return names[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

/* Each of these takes something off the front of `rest`, with the space that follows it. */
Text take_name(Text *rest);    /* a symbol; if it is quoted, what the quotes hold */
Text take_operand(Text *rest); /* up to a comma, which goes too */
char *take_string(Text *rest); /* a string literal, unescaped; null if there is none */
bool take_number(Text *rest, long *number);
bool take_character(Text *rest, char c);

/* The length of the string or character constant that starts `text`. */
size_t literal_length(Text text);

Text trim(Text text);
bool is_word(Text text, const char *lower_case_word); /* in any case */

#endif
