#include "asmrewrite/text/tokens.h"

#include <stdlib.h>
#include <strings.h>

Text trim(Text text)
{
    while (text.length && is_blank(text.at[0]))
        text = text_skip(text, 1);
    while (text.length && is_blank(text.at[text.length - 1]))
        text.length--;
    return text;
}

bool is_word(Text text, const char *lower_case_word)
{
    return text.length == strlen(lower_case_word) &&
           !strncasecmp(text.at, lower_case_word, text.length);
}

static Text take(Text *rest, size_t length)
{
    const Text taken = {rest->at, length};
    while (length < rest->length && is_blank(rest->at[length]))
        length++;
    *rest = text_skip(*rest, length);
    return taken;
}

size_t literal_length(Text text)
{
    size_t end = 1;
    if (text.at[0] == '"') {
        while (end < text.length && text.at[end] != '"')
            end += text.at[end] == '\\' ? 2 : 1;
        end++;
    } else {
        /* GNU as does not ask for the closing quote of a character. */
        end += end < text.length && text.at[end] == '\\' ? 2 : 1;
        end += end < text.length && text.at[end] == '\'';
    }
    return end < text.length ? end : text.length;
}

Text take_name(Text *rest)
{
    if (rest->length > 1 && rest->at[0] == '"') {
        const Text quoted = take(rest, literal_length(*rest));
        return (Text){quoted.at + 1, quoted.length - 2};
    }
    size_t length = 0;
    while (length < rest->length && is_name_character(rest->at[length]))
        length++;
    return take(rest, length);
}

Text take_operand(Text *rest)
{
    size_t length = 0;
    while (length < rest->length && rest->at[length] != ',')
        length += rest->at[length] == '"' ? literal_length(text_skip(*rest, length)) : 1;
    const Text operand = trim(take(rest, length));
    take_character(rest, ',');
    return operand;
}

bool take_character(Text *rest, char c)
{
    if (!rest->length || rest->at[0] != c)
        return false;
    take(rest, 1);
    return true;
}

/* Statements lie in terminated copies, and end before a character that no number holds. */
bool take_number(Text *rest, long *number)
{
    if (!rest->length || (!is_digit(rest->at[0]) && rest->at[0] != '-'))
        return false;
    char *end;
    *number = strtol(rest->at, &end, 0);
    const size_t length = (size_t)(end - rest->at);
    return length <= rest->length && take(rest, length).length;
}

char *take_string(Text *rest)
{
    if (rest->length < 2 || rest->at[0] != '"')
        return NULL;
    const Text escaped = take_name(rest);
    char *string = NEW(char, escaped.length + 1), *out = string;
    for (size_t i = 0; i < escaped.length;) {
        unsigned c = (unsigned char)escaped.at[i++];
        if (c == '\\' && i < escaped.length && is_digit(escaped.at[i])) {
            c = 0;
            for (int n = 0; n < 3 && i < escaped.length && is_digit(escaped.at[i]); n++)
                c = c * 8 + (unsigned)(escaped.at[i++] - '0');
        } else if (c == '\\' && i < escaped.length) {
            c = (unsigned char)escaped.at[i++];
            c = c == 'n' ? '\n' : c == 't' ? '\t' : c;
        }
        *out++ = (char)c;
    }
    return string;
}
