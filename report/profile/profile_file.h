/* From one name to one profile, finished or live, while its process may be replacing the file. */
#ifndef ICC_REPORT_PROFILE_PROFILE_FILE_H
#define ICC_REPORT_PROFILE_PROFILE_FILE_H

#include "report/profile/reader.h"

/* All zeros is empty. One may be used for file after file. */
typedef struct {
    Profile profile;
    Buffer bytes;     /* of a finished profile: `profile` points into them */
    bool is_empty;    /* the file has no bytes */
    bool is_fleeting; /* the name may not give the same again: a pipe, or a running process */
} ProfileFile;

/* A snapshot gives way to the live file beside it once its process is gone, or with
 * `skips_snapshots` at any time. "-" is standard input. False sets `profile.error`. */
bool profile_file_read(ProfileFile *file, const char *path, bool skips_snapshots);

void profile_file_free(ProfileFile *file);

/* As a new string. The runtime follows a link, so a profile's companions lie beside its target. */
char *follow_link(const char *path);

/* The first process of a profile. */
typedef struct {
    uint64_t family[2];
    IccIdentityRecord identity;
    uint32_t pid;
} ProfileLabel;

/* Reads no more than the start. False unless that is of a profile with an identity. */
bool profile_file_peek(const char *path, ProfileLabel *label);

#endif
