/* Splits text into statements as the assembler would, following comments and line markers. */
#include "asmrewrite/text/statements.h"

#include <stdlib.h>

typedef struct {
    char *at, *end; /* a copy of the text, so that comments can be blanked */
    Origin origin;
    const Dialect *dialect;
    Statements *out;
    bool in_inline_assembly; /* of a compiler's output that was kept as a .s file */
} Splitter;

uint32_t add_file_name(FileNames *files, const char *name)
{
    for (uint32_t i = files->count; i-- > 0;)
        if (!strcmp(files->at[i], name))
            return i;
    VEC_PUSH(*files, format_string("%s", name));
    return files->count - 1;
}

/* `# 12 "file.S"` says where the next line came from. Those that GCC puts before inline assembly
 * are passed over: the file that the user has in hand is still this one. */
static void follow_line_marker(Splitter *splitter, Text comment)
{
    long line;
    if (!take_number(&comment, &line))
        return;
    char *name = take_string(&comment);
    if (name && *name && !(splitter->in_inline_assembly && text_is(comment, "1"))) {
        splitter->origin.file = add_file_name(splitter->dialect->files, name);
        splitter->origin.line = (uint32_t)line - 1;
    }
    free(name);
}

static void skip_line_comment(Splitter *splitter, bool starts_line)
{
    char *end = memchr(splitter->at, '\n', (size_t)(splitter->end - splitter->at));
    end = end ? end : splitter->end;
    const size_t mark = splitter->at[0] == '/' && splitter->at[1] == '/' ? 2 : 1;
    const Text comment = trim((Text){splitter->at + mark, (size_t)(end - splitter->at) - mark});
    if (splitter->dialect->from_compiler) {
        if (text_is(comment, "APP") || text_is(comment, "Start of file scope inline assembly"))
            splitter->origin.handwritten = true;
        if (text_is(comment, "NO_APP") || text_is(comment, "End of file scope inline assembly"))
            splitter->origin.handwritten = false;
    } else if (starts_line && *splitter->at == '#') {
        if (text_is(comment, "APP") || text_is(comment, "NO_APP"))
            splitter->in_inline_assembly = text_is(comment, "APP");
        follow_line_marker(splitter, comment);
    }
    splitter->at = end;
}

/* For GNU as a newline in the comment still ends the statement; for LLVM it does not. */
static void blank_block_comment(Splitter *splitter)
{
    char *end = memmem(splitter->at + 2, (size_t)(splitter->end - splitter->at) - 2, "*/", 2);
    end = end ? end + 2 : splitter->end;
    for (char *c = splitter->at; c < end; c++) {
        if (*c == '\n' && !splitter->dialect->llvm)
            continue;
        splitter->origin.line += *c == '\n';
        *c = ' ';
    }
}

static void add(Splitter *splitter, const char *start, Origin origin, bool is_label)
{
    const Text text = trim((Text){start, (size_t)(splitter->at - start)});
    if (text.length)
        VEC_PUSH(*splitter->out, (Statement){text, origin, is_label, true});
}

static bool split_label(Splitter *splitter)
{
    char *start = splitter->at;
    Text rest = {start, (size_t)(splitter->end - start)};
    take_name(&rest);
    /* In a macro, a name may be made of parameters. */
    while (take_character(&rest, '\\')) {
        if (text_starts(rest, "()") || text_starts(rest, "@"))
            rest = text_skip(rest, rest.at[0] == '@' ? 1 : 2);
        take_name(&rest);
    }
    if (rest.at == start || !rest.length || rest.at[0] != ':')
        return false;
    splitter->at += rest.at + 1 - start;
    add(splitter, start, splitter->origin, true);
    return true;
}

static void skip_literal(Splitter *splitter)
{
    const char *end =
        splitter->at + literal_length((Text){splitter->at, (size_t)(splitter->end - splitter->at)});
    for (; splitter->at < end; splitter->at++)
        splitter->origin.line += *splitter->at == '\n';
}

static bool has_two_slashes(const Dialect *dialect)
{
    return dialect->llvm || dialect->hash_is_operand;
}

static void split_body(Splitter *splitter)
{
    static const bool is_special[256] = {
        [0] = true,   ['\n'] = true, [';'] = true,  ['#'] = true,
        ['/'] = true, ['"'] = true,  ['\''] = true,
    };
    const char *start = splitter->at;
    const Origin origin = splitter->origin;
    for (;;) {
        while (!is_special[(unsigned char)*splitter->at])
            splitter->at++;
        const char c = *splitter->at;
        if (c == '"' || c == '\'')
            skip_literal(splitter);
        else if (c == '/' && splitter->at[1] == '*')
            blank_block_comment(splitter);
        else if ((c == '/' && !(splitter->at[1] == '/' && has_two_slashes(splitter->dialect))) ||
                 (c == '#' && splitter->dialect->hash_is_operand))
            splitter->at++;
        else
            break;
    }
    add(splitter, start, origin, false);
}

void split_statements(Statements *out, Text text, Origin origin, const Dialect *dialect)
{
    char *const copy = text_to_string(text);
    Splitter splitter = {copy, copy + text.length, origin, dialect, .out = out};
    while (splitter.at < splitter.end) {
        const char c = *splitter.at;
        if (is_blank(c) || c == '\n' || c == ';' || !c) {
            splitter.origin.line += c == '\n';
            splitter.at++;
        } else if (c == '/' && splitter.at[1] == '*') {
            blank_block_comment(&splitter);
        } else if (c == '#' || (c == '/' && (!has_two_slashes(dialect) || splitter.at[1] == '/'))) {
            skip_line_comment(&splitter, splitter.at == copy || splitter.at[-1] == '\n');
        } else if (!split_label(&splitter)) {
            split_body(&splitter);
        }
    }
} /* NOLINT(clang-analyzer-unix.Malloc): the statements own the copy */
