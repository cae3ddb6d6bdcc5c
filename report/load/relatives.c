#include "report/load/relatives.h"

#include "format/live.h"
#include "report/profile/profile_file.h"
#include "support/files.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    char *path;
    ProfileLabel label;
    bool is_relative; /* by its name and family */
    bool is_noted;
} Neighbour;

typedef struct {
    const NamedFiles *files;
    Names by_path, by_shape, by_folder; /* their keys are in `strings` */
    VEC(char *) strings;
    bool lacks_children;
    VEC(Neighbour) neighbours;
} Search;

size_t stem_length(const char *name)
{
    const Text text = text_of(name);
    return text.length - (text_ends(text, ICC_PROFILE_SUFFIX) ? strlen(ICC_PROFILE_SUFFIX) : 0);
}

size_t length_before_number(Text text)
{
    size_t start = text.length;
    while (start && isdigit((unsigned char)text.at[start - 1]))
        start--;
    return start > 1 && start < text.length && text.at[start - 1] == '.' ? start - 1 : text.length;
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Without digits and dots, the names that one ICC_PROFILE gives to a parent and a child are equal,
 * wherever it has the pid. */
static char *shape_of(const char *path)
{
    char *shape = format_string("%s", path), *end = shape + folder_length(path);
    for (const char *c = end; *c; c++)
        if (*c != '.' && !isdigit((unsigned char)*c))
            *end++ = *c;
    *end = '\0';
    return shape;
}

/* Takes `key`. False if it was there. */
static bool enter(Search *search, Names *names, char *key, uint32_t number)
{
    VEC_PUSH(search->strings, key);
    uint32_t *known = names_slot(names, text_of(key));
    const bool is_new = *known == NO_INDEX;
    *known = number;
    return is_new;
}

/* The named file that `path` is, but for its last `numbers` numbers. Null if there is none. */
static const NamedFile *named_without(const Search *search, const char *path, int numbers)
{
    const size_t stem = stem_length(path);
    Text base = {path, stem};
    for (int i = 0; i < numbers; i++) {
        const size_t shorter = length_before_number(base);
        if (shorter == base.length)
            return NULL;
        base.length = shorter;
    }
    char *name = format_string("%.*s%s", TEXT_ARGS(base), path + stem);
    const uint32_t index = names_find(&search->by_path, text_of(name));
    free(name);
    return index == NO_INDEX ? NULL : &search->files->at[index];
}

static bool is_of_family(const NamedFile *file, const ProfileLabel *label)
{
    return file && (file->family[0] || file->family[1]) &&
           !memcmp(file->family, label->family, sizeof file->family);
}

static void consider(Search *search, const char *path)
{
    if (named_without(search, path, 0))
        return;
    const NamedFile *with_pid = named_without(search, path, 1);
    const NamedFile *with_both = named_without(search, path, 2);
    char *shape = shape_of(path);
    const bool may_be_child =
        search->lacks_children && names_find(&search->by_shape, text_of(shape)) != NO_INDEX;
    free(shape);
    ProfileLabel label;
    if ((with_pid || with_both || may_be_child) && profile_file_peek(path, &label))
        VEC_PUSH(search->neighbours, (Neighbour){format_string("%s", path), label,
                                                 .is_relative = is_of_family(with_pid, &label) ||
                                                                is_of_family(with_both, &label)});
}

/* `folder` is empty, or ends in a slash. One that may not be listed shows no relatives. */
static void search_folder(Search *search, const char *folder)
{
    FolderNames names = {0};
    list_folder(*folder ? folder : ".", &names);
    VEC_EACH(name, names) {
        char *path = format_string("%s%s", folder, *name);
        consider(search, path);
        free(path);
    }
    folder_names_free(&names);
}

/* A live file goes by the name of its snapshot. */
static char *own_name(const char *path)
{
    char *name = follow_link(path);
    if (text_ends(text_of(name), ICC_LIVE_SUFFIX))
        name[strlen(name) - strlen(ICC_LIVE_SUFFIX)] = '\0';
    return name;
}

static void find_neighbours(Search *search)
{
    VEC(const char *) folders = {0};
    for (uint32_t i = 0; i < search->files->count; i++) {
        char *name = own_name(search->files->at[i].path);
        char *folder = text_to_string((Text){name, folder_length(name)});
        enter(search, &search->by_shape, shape_of(name), i);
        enter(search, &search->by_path, name, i);
        if (enter(search, &search->by_folder, folder, i))
            VEC_PUSH(folders, folder);
    }
    VEC_EACH(folder, folders)
        search_folder(search, *folder);
    free((void *)folders.at);
}

/* Zero instructions prove nothing of a process that is still running, or was killed. */
static bool is_idle(const Profile *profile)
{
    return !profile->total && !profile->inexact.count && !profile->absentees.count;
}

static void note_absentee(const Neighbour *neighbour, Census *census, Buffer *out)
{
    ProfileFile file = {0};
    char *reason = format_string("is not in the sum: add %s", neighbour->path);
    Absentee absentee = {{neighbour->label.identity, neighbour->label.pid, .program = ""}, reason};
    if (profile_file_read(&file, neighbour->path, false) && file.profile.processes.count) {
        const Lineage *lineage = &file.profile.processes.at[0].lineage;
        absentee.lineage.program = lineage->program;
        if (is_idle(&file.profile))
            absentee = (Absentee){*lineage, ""};
    }
    census_add_absentee(census, &absentee);
    add_absentee(out, &absentee);
    free(reason);
    profile_file_free(&file);
}

static bool is_wanted(const Neighbour *neighbour, const Census *census)
{
    const IccIdentityRecord *identity = &neighbour->label.identity;
    return !neighbour->is_noted && !census_holds(census, identity->image) &&
           (neighbour->is_relative || census_accounts_for(census, identity->forked_from));
}

static bool lacks_anyone(const Census *census)
{
    const Reasons reasons = census_missing(census);
    reasons_free(&reasons);
    return reasons.count;
}

void find_relatives(const NamedFiles *files, Census *census, Buffer *out)
{
    Search search = {files, .lacks_children = files->count && lacks_anyone(census)};
    find_neighbours(&search);
    /* A process that ran nothing may have children that did. */
    for (bool has_news = true; has_news;) {
        has_news = false;
        VEC_EACH(neighbour, search.neighbours)
            if (is_wanted(neighbour, census)) {
                note_absentee(neighbour, census, out);
                has_news = neighbour->is_noted = true;
            }
    }
    VEC_EACH(neighbour, search.neighbours)
        free(neighbour->path);
    VEC_EACH(string, search.strings)
        free(*string);
    free(search.neighbours.at);
    free((void *)search.strings.at);
    names_free(&search.by_path);
    names_free(&search.by_shape);
    names_free(&search.by_folder);
}
