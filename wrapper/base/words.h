/* Looking at command lines, and carrying them through the environment. */
#ifndef ICC_WRAPPER_BASE_WORDS_H
#define ICC_WRAPPER_BASE_WORDS_H

#include "support/command.h"

#define COMMAND_OF(array) ((Command){.at = (array), .count = COUNT_OF(array)})

bool starts_with(const char *word, const char *prefix);
bool ends_with(const char *word, const char *suffix);
bool contains(Text text, const char *part);
const char *base_name(const char *path);

/* `patterns` ends with a null. A pattern that ends in '*' is a prefix. */
bool matches_any(const char *word, const char *const *patterns);
#define IS_ONE_OF(word, ...) matches_any((word), (const char *const[]){__VA_ARGS__, NULL})

/* The words of `command` from `first` on. */
Command words_from(const Command *command, uint32_t first);

bool has_word(const Command *command, const char *word);

/* The first word that starts with `prefix`, or null. */
const char *word_starting(const Command *command, const char *prefix);

/* A program's answer, after any remarks. Without the newline. */
const char *last_line(Text text);

/* The word after the last `option`, or null. */
const char *value_of(const Command *command, const char *option);

/* With `output` as the value of -o. */
Command with_output(const Command *command, const char *output);

/* With each readable @FILE replaced by the words in it. */
Command expand_response_files(const Command *command);

/* Quoted as in a response file. */
char *join_words(const Command *words);

/* The inverse. Null gives no words. */
Command split_words(const char *text);

/* Empty if the variable is not set. */
Command words_in_variable(const char *name);

/* Null unsets it. */
void set_variable(const char *name, const char *value);

#endif
