#include "report/base/source_text.h"

#include "support/files.h"
#include "support/memory.h"
#include "support/names.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    LARGEST_SOURCE = 1 << 28
};

struct SourceText {
    char *path;
    int error; /* why it could not be read, or 0 */
    Buffer contents;
    VEC(Text) lines;
};

/* A line ends with LF, CRLF or a lone CR, as it does for the compilers. */
static void split_lines(SourceText *source)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Text rest = buffer_text(&source->contents);
    if (text_starts(rest, byte_order_mark))
        rest = text_skip(rest, strlen(byte_order_mark));
    while (rest.length) {
        size_t length = 0;
        while (length < rest.length && rest.at[length] != '\n' && rest.at[length] != '\r')
            length++;
        VEC_PUSH(source->lines, (Text){rest.at, length});
        rest = text_skip(rest, length);
        rest = text_skip(rest, text_starts(rest, "\r\n") ? 2 : rest.length > 0);
    }
}

/* A profile may name anything, and reading a pipe or a terminal would never end. */
static int read_regular_file(const char *path, Buffer *contents)
{
    struct stat status;
    if (stat(path, &status))
        return errno;
    if (!S_ISREG(status.st_mode) || !strcmp(path, "-"))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return read_file(path, LARGEST_SOURCE, contents) ? 0 : errno;
}

const SourceText *source_text(const char *path)
{
    static VEC(SourceText *) sources;
    static Names by_path;
    uint32_t index = names_find(&by_path, text_of(path));
    if (index == NO_INDEX) {
        SourceText *source = NEW(SourceText, 1);
        source->path = format_string("%s", path);
        source->error = read_regular_file(path, &source->contents);
        if (!source->error)
            split_lines(source);
        index = *names_slot(&by_path, text_of(source->path)) = sources.count;
        VEC_PUSH(sources, source);
    }
    errno = sources.at[index]->error;
    return errno ? NULL : sources.at[index];
}

uint32_t source_line_count(const SourceText *source)
{
    return source ? source->lines.count : 0;
}

Text source_line(const SourceText *source, uint32_t line)
{
    return line && line <= source_line_count(source) ? source->lines.at[line - 1] : text_of("");
}
