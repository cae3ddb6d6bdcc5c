#include "report/views/diff/numbering.h"

#include "report/base/sort.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"

static bool is_compiler_suffix(const char *dot)
{
    static const char *const words[] = {
        "isra", "constprop", "part",   "cold",        "lto_priv", "localalias", "clone",
        "llvm", "__uniq",    "__part", "specialized", "argprom",  "argelim",    "retelim",
    };
    const Text word = {dot + 1, strcspn(dot + 1, ".")};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is(word, words[i]))
            return true;
    return word.length && strspn(word.at, "0123456789") == word.length;
}

size_t length_without_suffixes(const char *symbol)
{
    for (const char *dot = strchr(symbol, '.'); dot; dot = strchr(dot + 1, '.'))
        if (dot != symbol && is_compiler_suffix(dot))
            return (size_t)(dot - symbol);
    return strlen(symbol);
}

/* The symbol with each such number as it would be for the first, as a new string. */
static char *unnumbered(const char *symbol)
{
    static const struct {
        const char *before;
        const char *first; /* takes the place of `before`, the number, and any length before them */
        bool has_length, ends_in_underscore;
    } kinds[] = {
        {"$_", "3$_0", true, false},           /* clang's lambdas and unnamed types */
        {"._anon_", "8._anon_0", true, false}, /* gcc's unnamed types */
        {"Ut", "Ut", false, true},             /* the ABI's */
        {"E", "E", false, true},               /* the ABI's lambdas: Ul PARAMETERS E NUMBER _ */
        {"OUTLINED_FUNCTION_", "OUTLINED_FUNCTION_0", false, false},
    };
    const char *lambda = strncmp(symbol, "_Z", 2) ? NULL : strstr(symbol, "Ul");
    Buffer out = {0};
    for (const char *at = symbol; *at;) {
        size_t taken = 0;
        for (size_t i = 0; i < COUNT_OF(kinds) && !taken; i++) {
            const size_t length = strlen(kinds[i].before);
            if (strncmp(at, kinds[i].before, length) != 0 ||
                (length == 1 && (!lambda || at < lambda)))
                continue;
            const size_t digits = strspn(at + length, DIGITS);
            if (!digits || (kinds[i].ends_in_underscore && at[length + digits] != '_'))
                continue;
            taken = length + digits;
            for (size_t left = taken; kinds[i].has_length && left && out.length &&
                                      isdigit((unsigned char)out.at[out.length - 1]);
                 left /= 10)
                out.length--;
            buffer_add_string(&out, kinds[i].first);
        }
        if (!taken)
            buffer_add(&out, at, taken = 1);
        at += taken;
    }
    char *result = text_to_string(buffer_text(&out));
    free(out.at);
    return result;
}

char *steady_symbol(const char *symbol)
{
    char *whole = text_to_string((Text){symbol, length_without_suffixes(symbol)});
    char *steady = unnumbered(whole);
    free(whole);
    return steady;
}

static int by_group(const void *left, const void *right)
{
    const Numbered *a = left, *b = right;
    int order = strcmp(a->paired, b->paired);
    order = order ? order : a->is_new - b->is_new;
    /* The first lambda has no digit at all. */
    order = order ? order : compare_numbers((int64_t)strlen(a->symbol), (int64_t)strlen(b->symbol));
    return order ? order : strcmp(a->symbol, b->symbol);
}

/* Several functions may have one symbol. */
static size_t distinct_symbols(const Numbered *first, const Numbered *end, const char **symbols)
{
    size_t count = 0;
    for (const Numbered *at = first; at < end; at++)
        if (!count || strcmp(symbols[count - 1], at->symbol) != 0)
            symbols[count++] = at->symbol;
    return count;
}

static void pair_group(Numbered *first, Numbered *end)
{
    Numbered *middle = first;
    while (middle < end && !middle->is_new)
        middle++;
    const char **old = NEW(const char *, (size_t)(end - first)), **new = old + (middle - first);
    const size_t old_count = distinct_symbols(first, middle, old);
    const size_t new_count = distinct_symbols(middle, end, new);
    size_t rank = 0;
    for (Numbered *at = first; at < end && (old_count == new_count || !old_count || !new_count);
         at++) {
        free(at->paired);
        at->paired = NULL;
        if (at >= middle || !new_count)
            continue;
        rank += strcmp(old[rank], at->symbol) != 0;
        if (strcmp(new[rank], at->symbol) != 0)
            at->paired = format_string("%s", new[rank]);
    }
    free(old);
}

void pair_numbered(Numbered *functions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        functions[i].paired = unnumbered(functions[i].symbol);
    if (count)
        qsort(functions, count, sizeof *functions, by_group);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(functions[end].paired, functions[first].paired))
            end++;
        pair_group(functions + first, functions + end);
    }
}
