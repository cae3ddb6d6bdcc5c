/* Finding and starting programs: our own files, and the toolchain's. */
#ifndef ICC_WRAPPER_BASE_PROGRAMS_H
#define ICC_WRAPPER_BASE_PROGRAMS_H

#include "support/command.h"

/* This program's file, with symbolic links followed. */
char *own_path(void);

/* The absolute path of `name` in lib/icc-wrap/, beside this program's bin/. */
const char *library_file(const char *name);

/* The file that running `name` would start, or null. */
const char *find_program(const char *name);

/* The same, with symbolic links followed. */
const char *resolve_program(const char *name);

bool is_this_program(const char *resolved);

/* From now on, print each command before it runs. */
void trace_commands(void);

/* Prints `text` if commands are traced. */
void trace_text(Text text);

/* run_command(), traced. */
int run(const Command *command, Buffer *messages);

_Noreturn void become(const Command *command);

/* A command can read a pipe only once. If `input` is "-" or names a descriptor, this puts a file
 * with the same contents in its place, which every later run() reads from the start. */
void make_rereadable(const char *input);

#endif
