/* Joins profiles into one file. Equal code is written once; each process and thread keeps its own
 * counts, so that every view of the file is that of its inputs. */
#ifndef ICC_REPORT_LOAD_PROFILE_WRITER_H
#define ICC_REPORT_LOAD_PROFILE_WRITER_H

#include "report/load/load.h"

/* Ends the program unless a profile can be put at `path`. */
void check_profile_path(const char *path);

/* Replaces the file at `path` in one step, or ends the program and leaves it as it was. */
void merge_profiles(const Inputs *inputs, const char *path);

#endif
