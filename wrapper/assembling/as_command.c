#include "wrapper/assembling/as_command.h"

#include "support/files.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/target/target.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>

static const char *const gnu_takes_a_value[] = {"-o",
                                                "-I",
                                                "--defsym",
                                                "-defsym",
                                                "--MD",
                                                "-MD",
                                                "--debug-prefix-map",
                                                "--listing-lhs-width",
                                                "--listing-lhs-width2",
                                                "--listing-rhs-width",
                                                "--listing-cont-lines",
                                                NULL};

/* These report on the user's text, so they belong to the plain run. */
static const char *const gnu_reports[] = {"-a*", "-v", "--MD*", "-MD*", "--statistics", NULL};

static bool is_llvm(const Command *command)
{
    return command->count > 1 && !strcmp(command->at[1], "-cc1as");
}

static void sort_gnu_words(const Command *words, Assembly *assembly, Command *inputs)
{
    VEC_PUSH(assembly->job.assembler, words->at[0]);
    for (uint32_t i = 1; i < words->count; i++) {
        const char *word = words->at[i];
        const bool has_value = matches_any(word, gnu_takes_a_value) && i + 1 < words->count;
        const char *value = has_value ? words->at[++i] : NULL;
        if (word[0] != '-' || !word[1]) {
            VEC_PUSH(*inputs, word);
        } else if (!strcmp(word, "-o")) {
            assembly->output = value;
        } else if (matches_any(word, gnu_reports) && strcmp(word, "-alternate") != 0) {
            assembly->plain_has_side_effects = true;
        } else {
            VEC_PUSH(assembly->job.assembler, word);
            if (value)
                VEC_PUSH(assembly->job.assembler, value);
        }
    }
}

/* clang's driver puts the one input last. */
static void sort_llvm_words(const Command *words, Assembly *assembly, Command *inputs)
{
    for (uint32_t i = 0; i + 1 < words->count; i++) {
        if (!strcmp(words->at[i], "-o")) {
            assembly->output = words->at[++i];
        } else if (!strcmp(words->at[i], "-split-dwarf-output")) {
            VEC_PUSH(assembly->side_outputs, words->at[i]);
            VEC_PUSH(assembly->side_outputs, words->at[++i]);
        } else {
            VEC_PUSH(assembly->job.assembler, words->at[i]);
        }
    }
    VEC_PUSH(*inputs, VEC_LAST(*words));
}

/* Several inputs are one source to the assembler. */
static bool read_inputs(const Command *inputs, Text *source)
{
    Buffer contents = {0};
    VEC_EACH(input, *inputs) {
        if (contents.length)
            buffer_add_string(&contents, "\n");
        make_rereadable(*input);
        if (read_file(*input, MAX_ASSEMBLY_SIZE, &contents))
            continue;
        if (errno == EFBIG)
            errx(EXIT_FAILURE, "%s holds more than %zu MiB of assembly: use --icc-exclude", *input,
                 MAX_ASSEMBLY_SIZE >> 20);
        return false; /* the assembler will say why */
    }
    *source = buffer_text(&contents);
    return true;
}

bool read_as_command(const Command *command, Assembly *assembly, const char **input)
{
    const Command words = expand_response_files(command);
    Command inputs = {0};
    *assembly =
        (Assembly){.plain = *command,
                   .job = {.machine = target()->machine, .assembler_is_llvm = is_llvm(command)}};
    if (is_llvm(command))
        sort_llvm_words(&words, assembly, &inputs);
    else
        sort_gnu_words(&words, assembly, &inputs);
    if (!assembly->output || has_word(&words, "--version") || has_word(&words, "--help"))
        return false;

    assembly->bare_plain = words_from(&assembly->job.assembler, 0);
    VEC_PUSH(assembly->bare_plain, "-o");
    VEC_PUSH(assembly->bare_plain, assembly->output);
    command_append(&assembly->bare_plain, &inputs);
    *input = inputs.count ? VEC_LAST(inputs) : NULL;
    if (!inputs.count)
        VEC_PUSH(inputs, "-");
    assembly->job.name = strcmp(VEC_LAST(inputs), "-") ? VEC_LAST(inputs) : "{standard input}";
    return read_inputs(&inputs, &assembly->job.source);
}

static const char *quoted_on_first_line(Text source)
{
    const char *line_end = memchr(source.at, '\n', source.length);
    const size_t length = line_end ? (size_t)(line_end - source.at) : source.length;
    const char *first = memchr(source.at, '"', length), *last = memrchr(source.at, '"', length);
    return first == last ? NULL : text_to_string((Text){first + 1, (size_t)(last - first - 1)});
}

const char *line_marker_name(Text source)
{
    const bool marked = text_starts(source, "# 0 \"") || text_starts(source, "# 1 \"");
    return marked ? quoted_on_first_line(source) : NULL;
}

const char *file_directive_name(Text source)
{
    const char *line_end = memchr(source.at, '\n', source.length);
    if (line_end && text_starts(source, "\t.arch ")) /* gcc's first line for AArch64 */
        source = text_skip(source, (size_t)(line_end + 1 - source.at));
    return text_starts(source, "\t.file\t\"") ? quoted_on_first_line(source) : NULL;
}
