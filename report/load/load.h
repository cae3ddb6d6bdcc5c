/* From names on the command line to profiles, and to a model of them. A name is a file, a folder,
 * or - for standard input. Any fault ends the program with one line. */
#ifndef ICC_REPORT_LOAD_LOAD_H
#define ICC_REPORT_LOAD_LOAD_H

#include "report/base/options.h"
#include "report/model/model.h"

typedef struct {
    Words paths;
    /* For `run`: a snapshot is not the last word on its process. */
    bool wants_endings;
    Text absentees; /* records of processes that belong to the sum, whether or not it has them */
} Inputs;

/* The profile lasts only for the call, and holds only the threads that the filters select. The last
 * may hold no process, but only those that were found to be absent. */
typedef void ProfileVisitor(const Profile *profile, const char *path, void *context);

void visit_profiles(const Inputs *inputs, ProfileVisitor *visit, void *context);

/* Summed, finished and filtered. */
Model load_inputs(const Inputs *inputs, const Filters *filters);
Model load_profiles(const Words *paths, const Filters *filters);

/* Visits the profiles of a loaded model as they were then. */
void revisit_profiles(const Model *model, const Filters *filters, ProfileVisitor *visit,
                      void *context);

/* Ends the program if the two are of different CPUs, whose instructions are not alike. A null
 * CPU goes with any. */
void require_one_cpu(const char *path, const Cpu *cpu, const char *other_path,
                     const Cpu *other_cpu);

bool holds_profiles(const char *folder);

/* Removes the FUNCTION from "[FUNCTION] PROFILE...", and returns it or null. */
const char *take_function_operand(Words *operands);

#endif
