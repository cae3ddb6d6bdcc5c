#include "wrapper/compilers/clang/lto/lto_inputs.h"

#include "support/files.h"
#include "wrapper/assembling/notes.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"

#include <ar.h>
#include <err.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BITCODE_MAGIC "BC\xc0\xde"
#define THIN_ARCHIVE_MAGIC "!<thin>\n"

typedef struct {
    Bitcode found;
    const char *folder;
    Command search_path;
    bool is_static, whole_archive;
    Command ordinary_members; /* of the current archive, if it is linked whole */
} Scan;

static bool is_regular(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

static bool file_starts_with(const char *path, const char *magic)
{
    char start[SARMAG];
    const int file = is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    const ssize_t length = read(file, start, sizeof start);
    close(file);
    return length > 0 && text_starts((Text){start, (size_t)length}, magic);
}

static void add_name(Scan *scan, const char *path, const char *member)
{
    const char *name = base_name(member ? format_string("%s(%s)", path, base_name(member)) : path);
    *names_slot(&scan->found.names, text_of(name)) = 0;
    if (!scan->found.files.count || VEC_LAST(scan->found.files) != path)
        VEC_PUSH(scan->found.files, path);
}

static const char *copy_member(const Scan *scan, const char *name, Text contents)
{
    static unsigned copies;
    const char *path = format_string("%s/member%u-%s", scan->folder, copies++, base_name(name));
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 || !write_all(file, contents) || close(file))
        err(EXIT_FAILURE, "cannot write %s", path);
    return path;
}

static void scan_archive(Scan *scan, const char *path, bool copy_ordinary)
{
    elf_version(EV_CURRENT);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    Elf *archive = elf_begin(file, ELF_C_READ_MMAP, NULL), *member;
    for (Elf_Cmd next = ELF_C_READ_MMAP; archive && (member = elf_begin(file, next, archive));) {
        const char *name = elf_getarhdr(member)->ar_name;
        Text contents = {0};
        contents.at = elf_rawfile(member, &contents.length);
        if (*name != '/' && text_starts(contents, BITCODE_MAGIC))
            add_name(scan, path, name);
        else if (copy_ordinary && elf_kind(member) == ELF_K_ELF)
            VEC_PUSH(scan->ordinary_members, copy_member(scan, name, contents));
        next = elf_next(member);
        elf_end(member);
    }
    elf_end(archive);
    close(file);
}

/* libelf does not read these. */
static void scan_thin_archive(Scan *scan, const char *path)
{
    const char *words[] = {"ar", "t", path};
    Buffer listing = {0};
    if (run(&COMMAND_OF(words), &listing))
        return;
    char *rest = text_to_string(buffer_text(&listing));
    for (const char *member; (member = strsep(&rest, "\n")) && *member;) {
        if (file_starts_with(member, BITCODE_MAGIC))
            add_name(scan, path, member);
        else
            VEC_PUSH(scan->ordinary_members, member);
    }
}

/* True if the input must go, and `ordinary_members` take its place. */
static bool scan_input(Scan *scan, const char *path)
{
    const uint32_t known = scan->found.files.count;
    scan->ordinary_members.count = 0;
    if (file_starts_with(path, BITCODE_MAGIC)) {
        add_name(scan, path, NULL);
        return true;
    }
    const bool is_archive = file_starts_with(path, ARMAG);
    if (is_archive)
        scan_archive(scan, path, false);
    else if (file_starts_with(path, THIN_ARCHIVE_MAGIC))
        scan_thin_archive(scan, path);
    if (!scan->whole_archive || scan->found.files.count == known)
        return false;
    if (is_archive && scan->folder)
        scan_archive(scan, path, true);
    return true;
}

/* Empty if there is none. */
static const char *find_library(const Scan *scan, const char *name)
{
    VEC_EACH(folder, scan->search_path) {
        const char *shared = format_string("%s/lib%s.so", *folder, name);
        const char *other = *name == ':' ? format_string("%s/%s", *folder, name + 1)
                                         : format_string("%s/lib%s.a", *folder, name);
        if (!scan->is_static && is_regular(shared))
            return shared;
        if (is_regular(other))
            return other;
    }
    return "";
}

/* The value if word `*index` is this option, in any spelling. Moves on to a separate value. */
static const char *take_value(const Command *words, uint32_t *index, const char *letter,
                              const char *name)
{
    const char *word = words->at[*index];
    if (!strcmp(word, letter) || !strcmp(word, name))
        return *index + 1 < words->count ? words->at[++*index] : NULL;
    if (starts_with(word, name) && word[strlen(name)] == '=')
        return word + strlen(name) + 1;
    return starts_with(word, letter) ? word + strlen(letter) : NULL;
}

static void follow_state(Scan *scan, const char *word)
{
    word += starts_with(word, "--");
    if (IS_ONE_OF(word, "-static", "-Bstatic", "-dn", "-non_shared", "-Bdynamic", "-dy"))
        scan->is_static = !IS_ONE_OF(word, "-Bdynamic", "-dy");
    else if (IS_ONE_OF(word, "-whole-archive", "-no-whole-archive", "-pop-state"))
        scan->whole_archive = !strcmp(word, "-whole-archive");
}

Bitcode find_bitcode(const Command *linker, const char *folder)
{
    Scan scan = {.folder = folder};
    for (uint32_t i = 1; i < linker->count; i++) {
        const char *searched = take_value(linker, &i, "-L", "--library-path");
        if (searched)
            VEC_PUSH(scan.search_path, searched);
    }
    for (uint32_t i = 1; i < linker->count; i++) {
        uint32_t first = i;
        follow_state(&scan, linker->at[i]);
        const bool is_output = take_value(linker, &i, "-o", "--output");
        const char *library = is_output ? NULL : take_value(linker, &i, "-l", "--library");
        if (!is_output && scan_input(&scan, library ? find_library(&scan, library) : linker->at[i]))
            command_append(&scan.found.other_arguments, &scan.ordinary_members);
        else
            for (; first <= i; first++)
                VEC_PUSH(scan.found.other_arguments, linker->at[first]);
    }
    return scan.found;
}

static bool names_bitcode(const Bitcode *bitcode, const char *printed)
{
    const char *member = ends_with(printed, ")") ? strrchr(printed, '(') : NULL;
    if (member)
        printed = format_string("%.*s(%s", (int)(member - printed), printed, base_name(member + 1));
    return names_find(&bitcode->names, text_of(base_name(printed))) != NO_INDEX;
}

const char *references_of_bitcode(const Bitcode *bitcode, const char *log)
{
    Buffer lines = {0}, assembly = {0};
    if (!read_file(log, SIZE_MAX, &lines))
        err(EXIT_FAILURE, "cannot read %s", log);
    char *rest = text_to_string(buffer_text(&lines));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *user = strsep(&line, "\t"), *member = strsep(&line, "\t"), *symbol = line;
        if (symbol && names_bitcode(bitcode, user) && !names_bitcode(bitcode, member))
            buffer_format(&assembly, ".globl \"%s\"\n", symbol);
    }
    return object_from(&assembly);
}
