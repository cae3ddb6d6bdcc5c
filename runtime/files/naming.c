#include "runtime/files/naming.h"

#include "format/live.h"
#include "runtime/core/process.h"
#include "runtime/core/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>

static Output profile;
static char wanted[PATH_MAX];    /* ICC_PROFILE, expanded */
static char draft[PATH_MAX];     /* "" when writing straight to `wanted` */
static char published[PATH_MAX]; /* "" until this image has a file */
static bool has_pid_in_name;

static struct {
    char path[PATH_MAX]; /* "" if there is none */
    bool is_aside;       /* a snapshot has its first name */
    dev_t device;
    ino_t inode;
} live;

void forget_profile_name(void)
{
    published[0] = live.path[0] = '\0';
}

static bool is_folder(void)
{
    return settings.profile[strlen(settings.profile) - 1] == '/';
}

static void put_expanded(Output *path, const char *pattern)
{
    for (const char *c = pattern; *c; c++) {
        if (c[0] != '%' || (c[1] != 'p' && c[1] != 'e' && c[1] != '%')) {
            put_bytes(path, c, 1);
        } else if (*++c == 'p') {
            put_number(path, (uint64_t)process_id());
            has_pid_in_name = true;
        } else {
            put(path, *c == 'e' ? program_name() : "%");
        }
    }
}

/* With the last slash. */
static size_t folder_length(void)
{
    size_t length = strlen(wanted);
    while (length > 0 && wanted[length - 1] != '/')
        length--;
    return length;
}

/* Zeroed if there is no such file. */
static struct stat status_of(const char *path, int flags)
{
    struct stat status = {0};
    KERNEL(newfstatat, AT_FDCWD, path, &status, flags);
    return status;
}

/* Those of /proc, behind /dev/stdout and its like, lead to open files and not to names. */
static bool is_ordinary_link(const char *path)
{
    const struct stat status = status_of(path, AT_SYMLINK_NOFOLLOW);
    return S_ISLNK(status.st_mode) && status.st_dev != status_of("/proc/self/", 0).st_dev;
}

static int follow_link(void)
{
    char target[PATH_MAX] = "";
    const long length = KERNEL(readlinkat, AT_FDCWD, wanted, target, sizeof target);
    if (length <= 0)
        return (int)-length;
    Output path = OUTPUT_TO(NO_FILE, wanted);
    path.used = target[0] == '/' ? 0 : folder_length();
    put_bytes(&path, target, (size_t)length);
    as_string(&path);
    return path.error;
}

static int expand_name(void)
{
    enum {
        MOST_LINKS = 40
    };
    Output path = OUTPUT_TO(NO_FILE, wanted);
    put_folder_of(&path, settings.profile);
    put_expanded(&path, settings.profile);
    if (is_folder())
        put_expanded(&path, "%e.%p" ICC_PROFILE_SUFFIX);
    as_string(&path);
    int error = path.error;
    for (int i = 0; i < MOST_LINKS && !error && is_ordinary_link(wanted); i++)
        error = follow_link();
    return error;
}

static int open_file(const char *path, int flags)
{
    return (int)KERNEL(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY, 0666);
}

/* Renaming over a device, a pipe or a link such as /dev/stdout would destroy it. */
static bool is_special(const char *path)
{
    const mode_t mode = status_of(path, AT_SYMLINK_NOFOLLOW).st_mode;
    return mode && !S_ISREG(mode);
}

static int open_special(void)
{
    draft[0] = '\0';
    /* A pipe with no reader must not hold the program up, but a slow reader may. */
    const int file = open_file(wanted, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK);
    if (file >= 0)
        KERNEL(fcntl, file, F_SETFL, 0);
    return file;
}

static int open_draft(void)
{
    Output path = OUTPUT_TO(NO_FILE, draft);
    put_bytes(&path, wanted, folder_length());
    put(&path, ".icc-draft-");
    put_number(&path, (uint64_t)process_id());
    put(&path, "-");
    put_number(&path, (uint64_t)nanoseconds(CLOCK_MONOTONIC));
    return open_file(as_string(&path), O_RDWR | O_CREAT | O_EXCL);
}

Output *open_profile(void)
{
    static char buffer[64 * 1024];
    if (!settings.profile)
        return NULL;
    const int error = expand_name();
    const int file = error ? -error : is_special(wanted) ? open_special() : open_draft();
    if (file < 0) {
        warn_once("cannot write the profile", settings.profile, -file);
        return NULL;
    }
    profile = OUTPUT_TO(file, buffer);
    if (!draft[0])
        expect_reader(&profile, INT32_MAX);
    return &profile;
}

static bool is_counted_in(const char *path)
{
    const int file = open_file(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return false;
    const bool is_locked = KERNEL(flock, file, LOCK_SH | LOCK_NB) == -EAGAIN;
    KERNEL(close, file);
    return is_locked;
}

/* Whether the file comes from this family, or from anything else that runs beside this process. */
static bool belongs_to_relative(const char *path)
{
    const struct stat status = status_of(path, 0);
    if (!status.st_mode)
        return false;
    if (status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec > settings.start_time ||
        is_counted_in(path))
        return true;
    char header[sizeof(IccProfileHeader) + 1];
    return read_file(path, header, sizeof header) == sizeof(IccProfileHeader) &&
           memcmp(header + offsetof(IccProfileHeader, family), settings.family,
                  sizeof settings.family) == 0;
}

/* A plain rename over a file makes ext4 write the new one to the disk at once. */
static long rename_draft(const char *path)
{
    if (KERNEL(renameat2, AT_FDCWD, draft, AT_FDCWD, path, RENAME_EXCHANGE) != 0)
        return KERNEL(renameat, AT_FDCWD, draft, AT_FDCWD, path);
    KERNEL(unlinkat, AT_FDCWD, draft, 0);
    return 0;
}

static long rename_draft_to_new(const char *path)
{
    long result = KERNEL(renameat2, AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE);
    if (result == -EINVAL || result == -ENOSYS) { /* as on NFS */
        result = KERNEL(linkat, AT_FDCWD, draft, AT_FDCWD, path, 0);
        if (result == 0)
            KERNEL(unlinkat, AT_FDCWD, draft, 0);
    }
    return result;
}

/* Keeps two relatives from both taking an old file for their own. Closing the result unlocks. */
static int lock_folder(void)
{
    enum {
        TRIES = 2000
    };
    char buffer[PATH_MAX];
    Output path = OUTPUT_TO(NO_FILE, buffer);
    put_bytes(&path, wanted, folder_length());
    put(&path, ".");
    const int folder = open_file(as_string(&path), O_RDONLY | O_DIRECTORY);
    for (int i = 0; i < TRIES && KERNEL(flock, folder, LOCK_EX | LOCK_NB) == -EAGAIN; i++)
        pause_briefly();
    return folder;
}

static const char *name_aside(char buffer[PATH_MAX])
{
    buffer[0] = '\0';
    Output path = {buffer, PATH_MAX, .file = NO_FILE};
    put(&path, published);
    put(&path, ICC_LIVE_SUFFIX);
    return as_string(&path);
}

static long take_wanted_name(void)
{
    memcpy(published, wanted, sizeof published);
    if (is_folder())
        return rename_draft_to_new(published);
    if (is_forked() && !has_pid_in_name)
        return -EEXIST;
    char buffer[PATH_MAX];
    const char *aside = name_aside(buffer);
    const int folder = lock_folder();
    const long result =
        belongs_to_relative(published) || is_counted_in(aside) ? -EEXIST : rename_draft(published);
    char magic[sizeof ICC_LIVE_MAGIC];
    if (result == 0 && read_file(aside, magic, sizeof magic) && strcmp(magic, ICC_LIVE_MAGIC) == 0)
        KERNEL(unlinkat, AT_FDCWD, aside, 0);
    if (folder >= 0)
        KERNEL(close, folder);
    return result;
}

/* NAME.PID, then NAME.PID.2 and so on, before the usual suffix if the name has it. */
static long take_numbered_name(unsigned attempt)
{
    const size_t length = strlen(wanted), suffix = sizeof ICC_PROFILE_SUFFIX - 1;
    const bool has_suffix =
        length > suffix && strcmp(wanted + length - suffix, ICC_PROFILE_SUFFIX) == 0;
    Output path = OUTPUT_TO(NO_FILE, published);
    put_bytes(&path, wanted, has_suffix ? length - suffix : length);
    if (!has_pid_in_name) {
        put(&path, ".");
        put_number(&path, (uint64_t)process_id());
    }
    if (attempt + has_pid_in_name > 1) {
        put(&path, ".");
        put_number(&path, attempt + has_pid_in_name);
    }
    put(&path, has_suffix ? ICC_PROFILE_SUFFIX : "");
    return rename_draft_to_new(as_string(&path));
}

/* Returns an error number, or 0. */
static int name_draft(void)
{
    if (published[0])
        return (int)-rename_draft(published);
    long result = take_wanted_name();
    for (unsigned attempt = 1; result == -EEXIST; attempt++)
        result = take_numbered_name(attempt);
    if (result != 0)
        forget_profile_name();
    return (int)-result;
}

static bool is_live_file(struct stat status)
{
    return status.st_mode && status.st_dev == live.device && status.st_ino == live.inode;
}

/* Returns an error number, or 0. */
static int replace_live_file(bool keeps_live_file)
{
    if (live.path[0] && !is_live_file(status_of(live.path, 0))) {
        /* It has been moved or removed, and its name may be another's by now. */
        live.path[0] = '\0';
        if (!live.is_aside)
            forget_profile_name();
    }
    if (live.path[0] && keeps_live_file && !live.is_aside) {
        live.is_aside = true;
        /* With a link, the profile's name is never without a file. */
        if (KERNEL(linkat, AT_FDCWD, published, AT_FDCWD, name_aside(live.path), 0) != 0)
            KERNEL(renameat, AT_FDCWD, published, AT_FDCWD, live.path);
    }
    const int error = name_draft();
    if (error || keeps_live_file)
        return error;
    if (live.path[0] && live.is_aside)
        KERNEL(unlinkat, AT_FDCWD, live.path, 0);
    live.path[0] = '\0';
    return 0;
}

bool publish_profile(bool keeps_live_file)
{
    flush(&profile);
    const int close_error = (int)-KERNEL(close, profile.file);
    int error = profile.error ? profile.error : close_error;
    if (draft[0] && !error)
        error = replace_live_file(keeps_live_file);
    if (draft[0] && error)
        KERNEL(unlinkat, AT_FDCWD, draft, 0);
    if (error)
        warn_once("cannot write the profile", settings.profile, error);
    return !error;
}

static const char *name_shared_plans(char buffer[PATH_MAX], uint64_t digest)
{
    buffer[0] = '\0';
    Output path = {buffer, PATH_MAX, .file = NO_FILE};
    put_bytes(&path, wanted, folder_length());
    put(&path, ICC_SHARED_PLANS_PREFIX);
    put_number(&path, digest);
    return as_string(&path);
}

/* With one link left, the profile has been removed. The visible files must be whole without it. */
bool folder_has_plans(uint64_t digest)
{
    char buffer[PATH_MAX];
    return is_folder() && status_of(name_shared_plans(buffer, digest), 0).st_nlink > 1;
}

void offer_plans(uint64_t digest)
{
    if (!is_folder() || folder_has_plans(digest))
        return;
    char buffer[PATH_MAX];
    const char *name = name_shared_plans(buffer, digest);
    KERNEL(unlinkat, AT_FDCWD, name, 0);
    KERNEL(linkat, AT_FDCWD, published, AT_FDCWD, name, 0);
}

bool restore_live_file(void)
{
    if (!live.path[0] || !live.is_aside ||
        KERNEL(renameat, AT_FDCWD, live.path, AT_FDCWD, published) != 0)
        return false;
    memcpy(live.path, published, sizeof live.path);
    live.is_aside = false;
    return true;
}

int open_live_draft(void)
{
    const int error = expand_name();
    const int file = error ? -error : is_special(wanted) ? -ESPIPE : open_draft();
    if (file < 0)
        return file;
    struct stat status = {0};
    KERNEL(fstat, file, &status);
    KERNEL(flock, file, LOCK_EX | LOCK_NB);
    live.device = status.st_dev;
    live.inode = status.st_ino;
    return file;
}

int publish_live_draft(int file, int error)
{
    const bool leaves_sign = error && is_folder() && KERNEL(ftruncate, file, 0) == 0;
    const int naming_error = !error || leaves_sign ? name_draft() : error;
    if (naming_error) {
        KERNEL(unlinkat, AT_FDCWD, draft, 0);
        return naming_error;
    }
    memcpy(live.path, published, sizeof live.path);
    live.is_aside = false;
    return error;
}

int reopen_live_file(void)
{
    const int file = open_file(live.path, O_RDWR | O_NONBLOCK);
    struct stat status = {0};
    if (file < 0 || (KERNEL(fstat, file, &status) == 0 && is_live_file(status)))
        return file;
    KERNEL(close, file);
    return -ENOENT;
}
