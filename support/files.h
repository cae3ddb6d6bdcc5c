/* Whole files, and scratch files that cannot be left behind. */
#ifndef ICC_SUPPORT_FILES_H
#define ICC_SUPPORT_FILES_H

#include "support/memory.h"
#include "support/text.h"

/* Appends the file at `path` ("-" is standard input) to `contents`. False sets errno, to EFBIG
 * if the file holds more than `limit` bytes. */
bool read_file(const char *path, size_t limit, Buffer *contents);
bool read_descriptor(int descriptor, size_t limit, Buffer *contents);

typedef VEC(char *) FolderNames;

/* Appends the names in a folder, "." and ".." among them, in its own order. False sets errno. */
bool list_folder(const char *path, FolderNames *names);
void folder_names_free(const FolderNames *names);

/* False sets errno. */
bool write_all(int descriptor, Text contents);

/* A file that lives in memory and has no name in any folder, so it vanishes however we end.
 * Child processes open it by `path`. */
typedef struct {
    int descriptor;
    char path[32];
} Scratch;

Scratch scratch_create(Text contents);
Buffer scratch_read(const Scratch *scratch);
void scratch_close(const Scratch *scratch);

#endif
