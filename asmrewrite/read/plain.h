/* Holds the twin against the object that the plain build makes. Nothing happens if the job has no
 * such object. */
#ifndef ICC_ASMREWRITE_READ_PLAIN_H
#define ICC_ASMREWRITE_READ_PLAIN_H

#include "asmrewrite/model/hazard.h"
#include "asmrewrite/model/program.h"

/* After assemble_twin(). Reads the object into `plain`, with its code sections in the twin's
 * order, and gives the twin its padding. False if the two do not have the same sections. */
bool match_plain(Program *program, Program *plain);

/* After decode(). Makes a hazard of each function that differs, and returns whether any does. */
bool find_differences(const Program *program, Hazards *hazards, const Program *plain);

#endif
