#include "wrapper/base/words.h"

#include <libiberty/libiberty.h>
#include <stdlib.h>

bool starts_with(const char *word, const char *prefix)
{
    return text_starts(text_of(word), prefix);
}

bool ends_with(const char *word, const char *suffix)
{
    const size_t length = strlen(word), suffix_length = strlen(suffix);
    return length >= suffix_length && !strcmp(word + length - suffix_length, suffix);
}

bool contains(Text text, const char *part)
{
    return memmem(text.at, text.length, part, strlen(part));
}

const char *base_name(const char *path)
{
    return lbasename(path);
}

bool matches_any(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        const size_t length = strlen(*patterns);
        if (!strncmp(word, *patterns, ends_with(*patterns, "*") ? length - 1 : length + 1))
            return true;
    }
    return false;
}

Command words_from(const Command *command, uint32_t first)
{
    Command rest = {0};
    for (uint32_t i = first; i < command->count; i++)
        VEC_PUSH(rest, command->at[i]);
    return rest;
}

bool has_word(const Command *command, const char *word)
{
    VEC_EACH(other, *command)
        if (!strcmp(*other, word))
            return true;
    return false;
}

const char *word_starting(const Command *command, const char *prefix)
{
    VEC_EACH(word, *command)
        if (starts_with(*word, prefix))
            return *word;
    return NULL;
}

const char *last_line(Text text)
{
    text.length -= text.length && text.at[text.length - 1] == '\n';
    const char *lines = text_to_string(text), *newline = strrchr(lines, '\n');
    return newline ? newline + 1 : lines;
}

const char *value_of(const Command *command, const char *option)
{
    for (uint32_t i = command->count; i > 1; i--)
        if (!strcmp(command->at[i - 2], option))
            return command->at[i - 1];
    return NULL;
}

Command expand_response_files(const Command *command)
{
    Command copy = words_from(command, 0);
    VEC_PUSH(copy, NULL);
    int count = (int)command->count;
    char **words = (char **)copy.at;
    xmalloc_set_program_name("icc-wrap");
    expandargv(&count, &words);

    Command expanded = {0};
    for (int i = 0; i < count; i++)
        VEC_PUSH(expanded, words[i]);
    return expanded;
}

Command with_output(const Command *command, const char *output)
{
    Command changed = expand_response_files(command);
    for (uint32_t i = 1; i < changed.count; i++)
        if (!strcmp(changed.at[i - 1], "-o"))
            changed.at[i] = output;
    return changed;
}

char *join_words(const Command *words)
{
    Buffer joined = {0};
    VEC_EACH(word, *words) {
        buffer_add_string(&joined, joined.length ? " \"" : "\"");
        for (const char *next = *word; *next; next++) {
            if (*next == '"' || *next == '\\')
                buffer_add_string(&joined, "\\");
            buffer_add(&joined, next, 1);
        }
        buffer_add_string(&joined, "\"");
    }
    return text_to_string(buffer_text(&joined));
}

Command split_words(const char *text)
{
    Command words = {0};
    for (char **word = buildargv(text); word && *word; word++)
        if (**word)
            VEC_PUSH(words, *word);
    return words;
}

Command words_in_variable(const char *name)
{
    return split_words(getenv(name));
}

void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}
