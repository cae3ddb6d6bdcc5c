#include "report/views/diff/baseline.h"

#include "report/base/display.h"
#include "support/files.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    LARGEST_BASELINE = 16 << 20
};

/* With or without commas. Returns what follows, or null. */
static const char *read_count(const char *at, int64_t *count)
{
    if (!isdigit((unsigned char)*at))
        return NULL;
    for (*count = 0; isdigit((unsigned char)*at); at++) {
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, *at - '0', count))
            return NULL;
        at += at[1] == ',' && strspn(at + 2, "0123456789") == 3;
    }
    return !*at || strchr(BLANKS "#", *at) ? at : NULL;
}

static char *trimmed(const char *start, const char *end)
{
    start += strspn(start, BLANKS);
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    return text_to_string((Text){start, start < end ? (size_t)(end - start) : 0});
}

/* In its one spelling, as a new string; or null. */
static char *read_subject(const char *start, const char *end)
{
    const char *kind_end = start + strcspn(start, BLANKS "=");
    const Text kind = {start, (size_t)(kind_end - start)};
    char *name = trimmed(kind_end, end), *subject = NULL;
    if (*name ? text_is(kind, "region") || text_is(kind, "function") : text_is(kind, "total"))
        subject = format_string("%.*s%s%s", TEXT_ARGS(kind), *name ? " " : "", name);
    free(name);
    return subject;
}

/* Returns what is wrong, or null. A name may hold `=` and `#`, as those of C++ do. */
static const char *read_line(const char *text, BaselineLine *line)
{
    const char *start = text + strspn(text, BLANKS), *equals = start, *rest = NULL;
    if (!*start || *start == '#') {
        line->rest = format_string("%s", text);
        return NULL;
    }
    while (!rest && (equals = strchr(equals + 1, '=')))
        rest = read_count(equals + 1 + strspn(equals + 1, BLANKS), &line->count);
    if (!rest)
        return "expected = and a count, as in: region parse = 1200";
    if (!(line->subject = read_subject(start, equals)))
        return "expected total, region NAME or function NAME before the =";
    line->rest = format_string("%s", rest);
    char *limit = trimmed(rest, rest + strcspn(rest, "#"));
    if (*limit)
        return parse_limit(limit, &line->limit)
                   ? NULL
                   : "expected a limit such as 2% or 1000 after the count";
    free(limit);
    return NULL;
}

Baseline read_baseline(const char *path, bool may_be_missing)
{
    static Buffer file; /* still reachable if a bad line ends the program */
    Baseline baseline = {0};
    if (!read_file(path, LARGEST_BASELINE, &file) && !(may_be_missing && errno == ENOENT))
        fatal("cannot read %s: %s", path, strerror(errno));
    if (file.length && memchr(file.at, 0, file.length))
        fatal("%s is not a baseline, or is not saved as UTF-8", path);
    buffer_add(&file, "", 1);
    Names seen = {0};
    char *next = file.at + (text_starts(buffer_text(&file), BYTE_ORDER_MARK) ? 3 : 0);
    for (unsigned number = 1; *next; number++) {
        char *text = next, *end = text + strcspn(text, "\r\n");
        baseline.ends_lines_with_return |= end[0] == '\r' && end[1] == '\n';
        next = end + (end[0] == '\r' && end[1] == '\n') + (end[0] != '\0');
        *end = '\0';
        VEC_PUSH(baseline.lines, (BaselineLine){0});
        BaselineLine *line = &VEC_LAST(baseline.lines);
        const char *fault = read_line(text, line);
        if (fault)
            fatal("%s:%u: %s", path, number, fault);
        uint32_t *first = line->subject ? names_slot(&seen, text_of(line->subject)) : NULL;
        if (first && *first != NO_INDEX)
            fatal("%s:%u: line %u has %s already", path, number, *first, line->subject);
        if (first)
            *first = number;
    }
    names_free(&seen);
    file.length = 0;
    return baseline;
}

/* The comments just above a line belong to it, unless they open the file. */
void add_to_baseline(Baseline *baseline, const char *subject)
{
    uint32_t place = baseline->lines.count, after_previous = 0;
    for (uint32_t i = 0; i < baseline->lines.count; i++) {
        const char *other = baseline->lines.at[i].subject;
        if (other && !strcmp(other, subject))
            return;
        if (other && strcmp(other, subject) > 0 && place == baseline->lines.count)
            place = after_previous ? after_previous : i;
        after_previous = other ? i + 1 : after_previous;
    }
    VEC_PUSH(baseline->lines, (BaselineLine){0});
    BaselineLine *line = baseline->lines.at + place;
    memmove(line + 1, line, (baseline->lines.count - 1 - place) * sizeof *line);
    *line = (BaselineLine){format_string("%s", subject), .rest = format_string("%s", "")};
}

void write_baseline(const Baseline *baseline, const char *path)
{
    char *resolved = realpath(path, NULL);
    char *draft = format_string("%s.new", resolved ? resolved : path);
    FILE *out = fopen(draft, "w");
    if (!out)
        fatal("cannot write %s: %s", draft, strerror(errno));
    VEC_EACH(line, baseline->lines) {
        if (line->count < 0)
            continue;
        if (line->subject)
            fprintf(out, "%s = %" PRId64, line->subject, line->count);
        fprintf(out, "%s%s\n", line->rest, baseline->ends_lines_with_return ? "\r" : "");
    }
    const bool has_failed = ferror(out);
    if (fclose(out) || has_failed || rename(draft, resolved ? resolved : path)) {
        const int error = errno;
        remove(draft);
        fatal("cannot write %s: %s", path, strerror(error));
    }
    free(draft);
    free(resolved);
}

void baseline_free(const Baseline *baseline)
{
    VEC_EACH(line, baseline->lines) {
        free(line->subject);
        free(line->rest);
        free((char *)line->limit.text);
    }
    free(baseline->lines.at);
}
