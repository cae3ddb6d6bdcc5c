#include "wrapper/compilers/clang/lto/lto_object.h"

#include "support/files.h"
#include "wrapper/assembling/assemble.h"
#include "wrapper/base/words.h"
#include "wrapper/compilers/clang/jobs.h"
#include "wrapper/linking/lto_scope.h"
#include "wrapper/target/clang_text.h"
#include "wrapper/target/target.h"

#include <err.h>
#include <gelf.h>
#include <stdlib.h>

Command lto_assembler(const char *clang)
{
    const char *question[] = {clang,       format_string("--target=%s-linux-gnu", target()->cpu),
                              "-c",        "-xassembler",
                              "/dev/null", "-o",
                              "/dev/null"};
    JobList list;
    if (!list_jobs(&COMMAND_OF(question), NULL, &list) || !list.jobs.count)
        errx(EXIT_FAILURE, "%s does not say how it assembles", clang);
    const Command *usual = &list.jobs.at[0].command;
    const char *words[] = {usual->at[0], "-cc1as",    "-filetype",   "obj",
                           "-triple",    list.triple, "-target-cpu", target()->clang_cpu};
    Command assembler = words_from(&COMMAND_OF(words), 0);
    VEC_PUSH(assembler, "-massembler-no-warn"); /* about text that the user never sees */
    if (has_word(usual, "--mrelax-relocations"))
        VEC_PUSH(assembler, "--mrelax-relocations");
    allow_every_instruction(&assembler);
    return assembler;
}

static Buffer contents_of(const char *path)
{
    Buffer file = {0};
    if (!read_file(path, SIZE_MAX, &file))
        err(EXIT_FAILURE, "cannot read %s", path);
    return file;
}

bool has_code(const char *object)
{
    const Buffer file = contents_of(object);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(file.at, file.length);
    bool found = false;
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &header);)
        found |= header.sh_flags & SHF_EXECINSTR && header.sh_size;
    elf_end(elf);
    free(file.at);
    return found;
}

/* LLVM may print one path for files 0 and 1, and its assembler then takes file 1 for a repeat and
 * forgets the number. With its folder apart, file 0 no longer looks the same. */
static Text with_distinct_root_file(Text source)
{
    static const char start[] = "\t.file\t0 \"/";
    const char *line = memmem(source.at, source.length, start, strlen(start));
    const char *path = line ? line + strlen(start) : NULL, *end = source.at + source.length;
    const char *quote = path ? memchr(path, '"', (size_t)(end - path)) : NULL;
    const char *slash = quote ? memrchr(path, '/', (size_t)(quote - path)) : NULL;
    if (!slash || !text_starts((Text){quote, (size_t)(end - quote)}, "\" md5"))
        return source;
    Buffer out = {0};
    buffer_add(&out, source.at, (size_t)(slash - source.at));
    buffer_add_string(&out, "\" \"");
    buffer_add(&out, slash + 1, (size_t)(end - slash - 1));
    return buffer_text(&out);
}

const char *add_counters_to_object(const char *object, const char *text, const RewriteJob *model)
{
    if (!has_code(object))
        return NULL;
    Buffer source = {0};
    read_file(text, MAX_ASSEMBLY_SIZE, &source);
    Assembly assembly = {.job = *model, .output = object};
    assembly.job.source = faithful_assembly(with_distinct_root_file(buffer_text(&source)), false);
    assembly.refusal = exclusion_in(assembly.job.source);
    assembly.job.plain_object = contents_of(object);
    const char *failure = replace_with_counted(&assembly);
    free(assembly.job.plain_object.at);
    free(source.at);
    return failure;
}
