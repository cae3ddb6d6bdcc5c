#include "support/files.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool read_descriptor(int descriptor, size_t limit, Buffer *contents)
{
    struct stat status;
    size_t total = fstat(descriptor, &status) ? 0 : (size_t)status.st_size;
    if (total <= limit) {
        buffer_reserve(contents, total);
        total = 0;
    }
    while (total <= limit) {
        char piece[1 << 16];
        const ssize_t length = read(descriptor, piece, sizeof piece);
        if (length <= 0)
            return length == 0;
        buffer_add(contents, piece, (size_t)length);
        total += (size_t)length;
    }
    errno = EFBIG;
    return false;
}

bool read_file(const char *path, size_t limit, Buffer *contents)
{
    if (!strcmp(path, "-"))
        return read_descriptor(STDIN_FILENO, limit, contents);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool complete = read_descriptor(descriptor, limit, contents);
    const int error = errno;
    close(descriptor);
    errno = error;
    return complete;
}

bool list_folder(const char *path, FolderNames *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(folder)); errno = 0)
        VEC_PUSH(*names, format_string("%s", entry->d_name));
    const int error = errno;
    closedir(folder);
    errno = error;
    return !error;
}

void folder_names_free(const FolderNames *names)
{
    VEC_EACH(name, *names)
        free(*name);
    free((void *)names->at);
}

bool write_all(int descriptor, Text contents)
{
    while (contents.length) {
        const ssize_t written = write(descriptor, contents.at, contents.length);
        if (written < 0)
            return false;
        contents = text_skip(contents, (size_t)written);
    }
    return true;
}

Scratch scratch_create(Text contents)
{
    Scratch scratch = {.descriptor = memfd_create("icc", 0)};
    if (scratch.descriptor < 0 || !write_all(scratch.descriptor, contents))
        err(EXIT_FAILURE, "cannot make a scratch file");
    snprintf(scratch.path, sizeof scratch.path, "/proc/self/fd/%d", scratch.descriptor);
    return scratch;
}

Buffer scratch_read(const Scratch *scratch)
{
    Buffer contents = {0};
    if (!read_file(scratch->path, SIZE_MAX, &contents))
        err(EXIT_FAILURE, "cannot read a scratch file");
    return contents;
}

void scratch_close(const Scratch *scratch)
{
    close(scratch->descriptor);
}
