#include "stepper/space.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* Of memory that may hold code. */
typedef struct {
    uint64_t start, end, file_offset;
    Module *module;
    char *path; /* in an emulator, where a file becomes a module only once its code is run */
    bool can_change;
} Mapping;

typedef struct {
    uint64_t start;
    size_t size;
    uint8_t *original;
} Cover;

struct Space {
    Modules *modules;
    const CodeRules *rules;
    int memory;
    uint32_t users;
    VEC(Mapping) mappings;
    uint32_t last_found; /* where a search of them starts */
    VEC(Cover) covers;
};

Space *space_open(Modules *modules, pid_t tid, const CodeRules *rules)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/mem", tid);
    Space *space = NEW(Space, 1);
    *space = (Space){modules, rules, .memory = open(path, O_RDWR | O_CLOEXEC), .users = 1};
    if (space->memory < 0)
        warn("cannot open %s", path);
    return space;
}

Space *space_share(Space *space)
{
    space->users++;
    return space;
}

void space_release(Space *space)
{
    if (!space || --space->users)
        return;
    space_uncover(space);
    close(space->memory);
    space_forget_mappings(space);
    free(space->mappings.at);
    free(space->covers.at);
    free(space);
}

void space_forget_mappings(Space *space)
{
    VEC_EACH(mapping, space->mappings)
        free(mapping->path);
    space->mappings.count = 0;
}

/* A line of /proc/PID/maps: start-end permissions offset device inode [path] */
static void add_mapping(Space *space, char *line)
{
    Mapping mapping = {.start = strtoull(strsep(&line, "-"), NULL, 16)};
    mapping.end = strtoull(strsep(&line, " "), NULL, 16);
    const char *permissions = strsep(&line, " ");
    if (!space->rules->is_emulated && !strchr(permissions, 'x'))
        return;
    mapping.file_offset = strtoull(strsep(&line, " "), NULL, 16);
    strsep(&line, " ");
    strsep(&line, " ");
    line += strspn(line, " ");
    const char *path = strsep(&line, "\n");
    mapping.can_change = !*path || strpbrk(permissions, "ws");
    if (!*path) {
        path = "[anonymous]";
        mapping.file_offset = mapping.start;
    }
    if (space->rules->is_emulated)
        mapping.path = format_string("%s", path);
    else
        mapping.module = modules_get(space->modules, path);
    VEC_PUSH(space->mappings, mapping);
}

void space_read_mappings(Space *space, pid_t tid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/maps", tid);
    FILE *maps = fopen(path, "re");
    if (!maps)
        return;
    char *line = NULL;
    size_t capacity = 0;
    for (bool is_first = true; getline(&line, &capacity, maps) > 0; is_first = false) {
        if (is_first)
            space_forget_mappings(space);
        add_mapping(space, line);
    }
    free(line);
    fclose(maps);
}

static bool holds(const Mapping *mapping, uint64_t address)
{
    return mapping->start <= address && address < mapping->end;
}

static Mapping *known_mapping(Space *space, uint64_t address)
{
    for (uint32_t tries = space->mappings.count; tries; tries--, space->last_found++) {
        space->last_found %= space->mappings.count;
        if (holds(&space->mappings.at[space->last_found], address))
            return &space->mappings.at[space->last_found];
    }
    return NULL;
}

static const Mapping *mapping_at(Space *space, pid_t tid, uint64_t address)
{
    if (!known_mapping(space, address))
        space_read_mappings(space, tid);
    Mapping *mapping = known_mapping(space, address);
    if (mapping && !mapping->module)
        mapping->module = modules_get(space->modules, mapping->path);
    return mapping;
}

bool space_is_chosen(Space *space, pid_t tid, uint64_t address)
{
    const Mapping *mapping = mapping_at(space, tid, address);
    return mapping && mapping->module->is_chosen;
}

Site *space_site(Space *space, pid_t tid, uint64_t address)
{
    const Mapping *mapping = mapping_at(space, tid, address);
    if (!mapping)
        return NULL;
    const uint64_t file_offset = address - mapping->start + mapping->file_offset;
    Site *site = module_find_site(mapping->module, file_offset);
    if (site && !mapping->can_change)
        return site;
    if (!site) {
        site = module_add_site(mapping->module, file_offset);
        site->order = space->modules->site_count++;
    }
    const ssize_t length = pread(space->memory, site->code, sizeof site->code, (off_t)address);
    site->kind = length > 0 ? space->rules->classify(site->code, (size_t)length) : KIND_ORDINARY;
    return site;
}

/* Sections, not whole mappings: some linkers put constants in the same pages as code. */
static bool cover_section(Space *space, const Mapping *mapping, const CodeSection *section)
{
    const uint64_t section_end = section->file_offset + section->size;
    const uint64_t mapping_end = mapping->file_offset + (mapping->end - mapping->start);
    const uint64_t from = MAX(section->file_offset, mapping->file_offset);
    const uint64_t to = MIN(section_end, mapping_end);
    if (from >= to)
        return true;
    const size_t size = to - from;
    const Cover cover = {mapping->start + (from - mapping->file_offset), size, NEW(uint8_t, size)};
    if (pread(space->memory, cover.original, size, (off_t)cover.start) != (ssize_t)size) {
        free(cover.original);
        return false;
    }
    VEC_PUSH(space->covers, cover);
    uint8_t *breakpoints = memset(NEW(uint8_t, size), space->rules->breakpoint, size);
    const ssize_t written = pwrite(space->memory, breakpoints, size, (off_t)cover.start);
    free(breakpoints);
    return written == (ssize_t)size;
}

static bool cover_mapping(Space *space, const Mapping *mapping)
{
    if (mapping->can_change || !mapping->module->sections.count)
        return false;
    VEC_EACH(section, mapping->module->sections)
        if (!cover_section(space, mapping, section))
            return false;
    return true;
}

bool space_cover(Space *space)
{
    if (space->covers.count)
        return true;
    if (space->users > 1 || !space->modules->only.count)
        return false;
    VEC_EACH(mapping, space->mappings) {
        if (mapping->module->is_chosen && !cover_mapping(space, mapping)) {
            space_uncover(space);
            return false;
        }
    }
    return true;
}

void space_uncover(Space *space)
{
    VEC_EACH(cover, space->covers) {
        /* A process that has ended takes nothing, and that is no error. */
        if (pwrite(space->memory, cover->original, cover->size, (off_t)cover->start) < 0)
            err(EXIT_FAILURE, "cannot restore the program's code");
        free(cover->original);
    }
    space->covers.count = 0;
}

bool space_covers(const Space *space, uint64_t address)
{
    VEC_EACH(cover, space->covers)
        if (address - cover->start < cover->size)
            return true;
    return false;
}
