/* Names the live and the finished profile. Each is made as a draft, and appears whole. Needs the
 * lock. */
#ifndef ICC_RUNTIME_NAMING_H
#define ICC_RUNTIME_NAMING_H

#include "runtime/system/output.h"

/* A descriptor that holds the file's flock(), or a negated error number. */
int open_live_draft(void);

/* `error` is the one met in filling it, or 0. In a folder, a draft that could not be filled is
 * left empty, as a sign of the missing process. Returns an error number, or 0. */
int publish_live_draft(int file, int error);

/* The runtime keeps no descriptor: they are the program's. A negated error number on failure. */
int reopen_live_file(void);

/* NULL if no profile is wanted, or, after a warning, if none can be written. */
Output *open_profile(void);

/* False after a warning. A live file that is kept goes on under a second name. */
bool publish_profile(bool keeps_live_file);

/* Whether the open profile goes to a folder where another holds these plans: see IccPlansRecord. */
bool folder_has_plans(uint64_t digest);

/* Marks the profile that was just published as one that holds them. */
void offer_plans(uint64_t digest);

/* Gives a live file that was kept its first name back. False if there is none. */
bool restore_live_file(void);

/* A process image replaces its own earlier profile, as the counts include it. A child must not. */
void forget_profile_name(void);

#endif
