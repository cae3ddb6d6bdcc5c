/* Files that must not outlive this process, whether it exits or is interrupted. */
#ifndef ICC_WRAPPER_BASE_CLEANUP_H
#define ICC_WRAPPER_BASE_CLEANUP_H

/* Makes a private folder that is removed, with its files, at the end. Null if it cannot. */
const char *make_temporary_folder(void);
void remove_temporary_folder(void);

/* `path` is removed unless keep_output() follows. One output is under way at a time. */
void begin_output(const char *path);
void keep_output(void);
void discard_output(void);

#endif
