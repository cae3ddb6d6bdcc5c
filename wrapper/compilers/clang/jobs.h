/* The steps that clang's driver would run, as -### lists them. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_JOBS_H
#define ICC_WRAPPER_COMPILERS_CLANG_JOBS_H

#include "support/command.h"

typedef enum {
    JOB_OTHER,
    JOB_COMPILE, /* from source straight to an object */
    JOB_ASSEMBLE,
    JOB_LINK,
} JobKind;

typedef struct {
    JobKind kind;
    Command command;
    bool in_process;
} Job;

typedef struct {
    VEC(Job) jobs;
    Buffer messages;         /* what the driver would print before the first job */
    const char *driver_name; /* how its messages start */
    const char *triple;
    bool verbose;
} JobList;

/* False if the driver rejects the command. Temporary files are named in `folder`, unless null. */
bool list_jobs(const Command *command, const char *folder, JobList *list);

/* As -v does. */
void print_job(const Job *job);

#endif
