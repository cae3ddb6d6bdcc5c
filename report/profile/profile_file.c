#include "report/profile/profile_file.h"

#include "report/profile/live/live_profile.h"
#include "report/profile/live/live_reader.h"
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TRIES = 20
};

static bool fail_by_errno(ProfileFile *file)
{
    char *error = file->profile.error;
    if (errno == EFBIG)
        snprintf(error, PROFILE_ERROR_SIZE, "larger than a profile may be (%d GiB)",
                 MAX_PROFILE_GIB);
    else
        snprintf(error, PROFILE_ERROR_SIZE, "%s", strerror(errno));
    return false;
}

static void forget_profile(ProfileFile *file)
{
    profile_free(&file->profile);
    *file = (ProfileFile){.bytes = file->bytes};
    file->bytes.length = 0;
}

static bool read_live_header(int descriptor, IccLiveHeader *header)
{
    return pread(descriptor, header, sizeof *header, 0) == sizeof *header &&
           starts_as_live((Text){header->start.magic, sizeof header->start.magic});
}

static bool is_locked(int descriptor)
{
    if (flock(descriptor, LOCK_SH | LOCK_NB))
        return errno == EWOULDBLOCK;
    flock(descriptor, LOCK_UN);
    return false;
}

static bool is_counted_in(int descriptor)
{
    IccLiveHeader header;
    return read_live_header(descriptor, &header) && is_locked(descriptor);
}

static bool read_copy(ProfileFile *file, int descriptor, bool is_running)
{
    if (!read_descriptor(descriptor, MAX_PROFILE_SIZE, &file->bytes))
        return fail_by_errno(file);
    file->is_empty = !file->bytes.length;
    if (!starts_as_live(buffer_text(&file->bytes)))
        return profile_parse(&file->profile, buffer_text(&file->bytes));
    const Buffer live = file->bytes;
    file->bytes = (Buffer){0};
    const bool is_read =
        profile_from_live(&file->profile, &file->bytes, buffer_text(&live), is_running);
    free(live.at);
    return is_read;
}

/* Through a mapping, the counters of a plan are copied in nanoseconds. A failure may only mean that
 * the file grew, or that a record changed, as we read. */
static bool read_running(ProfileFile *file, int descriptor)
{
    bool is_read = false;
    for (int i = 0; i < TRIES && !is_read; i++) {
        forget_profile(file);
        struct stat status;
        if (fstat(descriptor, &status))
            return fail_by_errno(file);
        const size_t size = (size_t)status.st_size;
        void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
        if (mapping == MAP_FAILED)
            return read_copy(file, descriptor, true);
        is_read = profile_from_live(&file->profile, &file->bytes, (Text){mapping, size}, true);
        munmap(mapping, size);
    }
    return is_read;
}

static IccEnding ending_of(const Profile *profile)
{
    return profile->processes.count == 1 ? profile->processes.at[0].record->ending
                                         : ICC_ENDING_EXIT;
}

static bool read_open(ProfileFile *file, int descriptor)
{
    forget_profile(file);
    const bool is_read = is_counted_in(descriptor) ? read_running(file, descriptor)
                                                   : read_copy(file, descriptor, false);
    const IccEnding ending = ending_of(&file->profile);
    struct stat status;
    file->is_fleeting = ending == ICC_ENDING_RUNNING || ending == ICC_ENDING_SNAPSHOT ||
                        fstat(descriptor, &status) || !S_ISREG(status.st_mode);
    return is_read;
}

char *follow_link(const char *path)
{
    struct stat status;
    char *target = !lstat(path, &status) && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    return target ? target : format_string("%s", path);
}

/* `file` holds a snapshot. */
static bool prefer_live(ProfileFile *file, const char *path, bool skips_snapshots)
{
    char *target = follow_link(path), *name = format_string("%s" ICC_LIVE_SUFFIX, target);
    const int descriptor = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    free(name);
    free(target);
    if (descriptor < 0)
        return true;
    IccLiveHeader header;
    const bool is_better =
        read_live_header(descriptor, &header) &&
        header.identity.image == file->profile.processes.at[0].lineage.identity.image &&
        (skips_snapshots || !is_locked(descriptor));
    const bool is_read = !is_better || read_open(file, descriptor);
    close(descriptor);
    return is_read;
}

static bool is_replaced(int descriptor, const char *path)
{
    struct stat opened, named;
    return !fstat(descriptor, &opened) && S_ISREG(opened.st_mode) && !stat(path, &named) &&
           (opened.st_dev != named.st_dev || opened.st_ino != named.st_ino);
}

static bool find_plans_in(const char *folder, const char *name, uint64_t digest)
{
    char *path = format_string("%s/%s", folder, name);
    struct stat status;
    Buffer bytes = {0};
    const bool is_found = !stat(path, &status) && S_ISREG(status.st_mode) &&
                          read_file(path, MAX_PROFILE_SIZE, &bytes) &&
                          take_plans_from(buffer_text(&bytes), digest);
    free(bytes.at);
    free(path);
    return is_found;
}

/* A copy of a folder may lack its hidden files. */
static bool find_plans_beside(const char *path, uint64_t digest)
{
    char *target = follow_link(path);
    const char *folder = dirname(target);
    char *shared = format_string(ICC_SHARED_PLANS_PREFIX "%" PRIu64, digest);
    bool is_found = find_plans_in(folder, shared, digest);
    FolderNames names = {0};
    if (!is_found)
        list_folder(folder, &names);
    VEC_EACH(name, names)
        if (!is_found && text_ends(text_of(*name), ICC_PROFILE_SUFFIX))
            is_found = find_plans_in(folder, *name, digest);
    folder_names_free(&names);
    free(shared);
    free(target);
    return is_found;
}

static bool read_with_plans(ProfileFile *file, int descriptor, const char *path)
{
    bool is_read = read_open(file, descriptor);
    while (!is_read && file->profile.lacks_plans && !lseek(descriptor, 0, SEEK_SET) &&
           find_plans_beside(path, file->profile.lacking_digest))
        is_read = read_open(file, descriptor);
    return is_read;
}

bool profile_file_read(ProfileFile *file, const char *path, bool skips_snapshots)
{
    if (!strcmp(path, "-")) {
        const bool is_read = read_open(file, STDIN_FILENO);
        file->is_fleeting = true;
        return is_read;
    }
    for (int tries = 1;; tries++) {
        forget_profile(file);
        const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
        if (descriptor < 0)
            return fail_by_errno(file);
        bool is_read = read_with_plans(file, descriptor, path);
        if (is_read && file->profile.version > 1 &&
            ending_of(&file->profile) == ICC_ENDING_SNAPSHOT)
            is_read = prefer_live(file, path, skips_snapshots);
        /* A process that has put its finished profile in place unlocks the live one. */
        const bool is_stale = is_replaced(descriptor, path);
        close(descriptor);
        if (!is_stale || tries == TRIES)
            return is_read;
    }
}

void profile_file_free(ProfileFile *file)
{
    profile_free(&file->profile);
    free(file->bytes.at);
}

static bool peek_finished(Text start, ProfileLabel *label)
{
    /* Cut short as it is, it is parsed as far as it goes. */
    Profile profile;
    profile_parse(&profile, start);
    if (profile.processes.count) {
        const Lineage *first = &profile.processes.at[0].lineage;
        *label =
            (ProfileLabel){{profile.family[0], profile.family[1]}, first->identity, first->pid};
    }
    profile_free(&profile);
    return label->identity.image;
}

bool profile_file_peek(const char *path, ProfileLabel *label)
{
    struct stat status;
    const bool is_regular = !stat(path, &status) && S_ISREG(status.st_mode);
    const int descriptor = is_regular ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return false;
    union {
        IccLiveHeader live;
        char bytes[2 * PATH_MAX];
    } start;
    const ssize_t length = read(descriptor, &start, sizeof start);
    close(descriptor);
    *label = (ProfileLabel){0};
    if (length < (ssize_t)sizeof start.live)
        return false;
    const Text text = {start.bytes, (size_t)length};
    if (!starts_as_live(text))
        return peek_finished(text, label);
    const uint64_t *family = start.live.start.family;
    *label = (ProfileLabel){{family[0], family[1]}, start.live.identity, start.live.pid};
    return label->identity.image;
}
