#include "asmrewrite/text/macro.h"

#include <ctype.h>
#include <stdlib.h>

static Text macro_key(Text name, const RewriteJob *job)
{
    char *key = text_to_string(name);
    for (size_t i = 0; i < name.length && !job->assembler_is_llvm; i++)
        key[i] = (char)tolower((unsigned char)key[i]);
    return (Text){key, name.length};
}

uint32_t *macro_entry(Names *macros, Text name, const RewriteJob *job)
{
    return names_slot(macros, macro_key(name, job));
}

uint32_t find_macro(const Names *macros, Text name, const RewriteJob *job)
{
    if (!macros->count)
        return NO_INDEX;
    const Text key = macro_key(name, job);
    const uint32_t index = names_find(macros, key);
    free((void *)key.at);
    return index;
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool space_separates(char before, char after, MacroSyntax syntax)
{
    if (before == ',' || after == ',')
        return false;
    if (syntax.llvm)
        return !is_one_of(before, "+-~/*=|^&!<>") && !is_one_of(after, "+-~/*=|^&!<>");
    /* GNU as keeps a space only between what could be two operands. */
    return (is_name_character(before) || is_one_of(before, "*%-([{}\"")) &&
           (is_name_character(after) || is_one_of(after, "*%-([{}\"'\\"));
}

Text tighten(Text operands, MacroSyntax syntax)
{
    Buffer tight = {0};
    while (operands.length) {
        const char c = operands.at[0];
        const size_t length = c == '"' || c == '\'' ? literal_length(operands) : 1;
        if (!is_blank(c))
            buffer_add(&tight, operands.at, length);
        else if (tight.length && operands.length > 1 && !is_blank(operands.at[1]) &&
                 space_separates(tight.at[tight.length - 1], operands.at[1], syntax))
            buffer_add(&tight, " ", 1);
        operands = text_skip(operands, length);
    }
    return buffer_text(&tight);
}

/* <text>, in which ! makes the next character plain. */
static Text take_bracketed(Text *rest)
{
    Buffer value = {0};
    size_t at = 1;
    for (int depth = 1; at < rest->length; at++) {
        depth += (rest->at[at] == '<') - (rest->at[at] == '>');
        if (!depth)
            break;
        at += rest->at[at] == '!' && at + 1 < rest->length;
        buffer_add(&value, &rest->at[at], 1);
    }
    *rest = text_skip(*rest, at + (at < rest->length));
    return buffer_text(&value);
}

/* For GNU as a comma ends an argument even inside parentheses. */
static Text take_bare(Text *rest, MacroSyntax syntax)
{
    size_t length = 0;
    for (int depth = 0; length < rest->length;) {
        const char c = rest->at[length];
        if ((c == ',' && !(depth && syntax.llvm)) || (c == ' ' && !depth))
            break;
        depth += c == '(' || (c == '[' && !syntax.llvm);
        depth -= depth && (c == ')' || (c == ']' && !syntax.llvm));
        length += c == '"' || c == '\'' ? literal_length(text_skip(*rest, length)) : 1;
    }
    const Text value = {rest->at, length};
    *rest = text_skip(*rest, length);
    return value;
}

Text take_argument(Text *rest, MacroSyntax syntax)
{
    Text value;
    if (syntax.alternate && text_starts(*rest, "<"))
        value = take_bracketed(rest);
    else if (rest->length > 1 && rest->at[0] == '"' && (syntax.llvm || !syntax.alternate))
        value = take_name(rest);
    else
        value = take_bare(rest, syntax);
    take_character(rest, ' ');
    take_character(rest, ',');
    return value;
}

Parameters read_parameters(Text operands, MacroSyntax syntax)
{
    Parameters parameters = {0};
    take_character(&operands, ',');
    for (Parameter next; (next = (Parameter){.name = take_name(&operands)}).name.length;) {
        if (take_character(&operands, ':'))
            next.takes_the_rest = text_is(take_name(&operands), "vararg");
        if (take_character(&operands, '='))
            next.value = take_argument(&operands, syntax);
        take_character(&operands, ',');
        VEC_PUSH(parameters, next);
    }
    return parameters;
}

static Parameter *find_parameter(const Parameters *parameters, Text name)
{
    VEC_EACH(parameter, *parameters)
        if (name.length && text_equal(parameter->name, name))
            return parameter;
    return NULL;
}

Parameters bind_arguments(const Parameters *parameters, Text operands, MacroSyntax syntax)
{
    Parameters bound = {0};
    VEC_EACH(parameter, *parameters)
        VEC_PUSH(bound, *parameter);
    for (uint32_t position = 0; operands.length;) {
        Text value = operands;
        Parameter *parameter = find_parameter(&bound, take_name(&value));
        if (parameter && operands.at[0] != '"' && take_character(&value, '=') &&
            !text_starts(value, "="))
            operands = value;
        else if (position < bound.count)
            parameter = &bound.at[position++];
        else
            break;
        value = parameter->takes_the_rest ? operands : take_argument(&operands, syntax);
        if (value.length)
            parameter->value = value;
        if (parameter->takes_the_rest)
            break;
    }
    return bound;
}

static Text name_at(Text text)
{
    size_t length = 0;
    while (length < text.length && is_name_character(text.at[length]))
        length++;
    return (Text){text.at, length};
}

void substitute(Buffer *out, Text text, const Parameters *bound, uint32_t serial,
                MacroSyntax syntax, size_t limit)
{
    for (bool quoted = false; text.length && out->length <= limit;) {
        const char c = text.at[0];
        const bool is_marked = c == '\\' || (c == '&' && !syntax.llvm);
        const Text name = name_at(text_skip(text, is_marked));
        const bool is_bare = syntax.alternate && !syntax.llvm && !quoted;
        const Parameter *parameter = is_marked || is_bare ? find_parameter(bound, name) : NULL;
        size_t length = is_marked + name.length;
        if (text_starts(text, "\\()")) {
            length = strlen("\\()");
        } else if (text_starts(text, "\\@")) {
            buffer_add_number(out, serial);
            length = strlen("\\@");
        } else if (parameter) {
            buffer_add_text(out, parameter->value);
            length += c == '&' && text_starts(text_skip(text, length), "&");
        } else {
            length += !length;
            quoted ^= c == '"';
            buffer_add(out, text.at, length);
        }
        text = text_skip(text, length);
    }
}
