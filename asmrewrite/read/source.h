/* From text to pieces that have addresses and bytes: the passes of this folder, in order. */
#ifndef ICC_ASMREWRITE_READ_SOURCE_H
#define ICC_ASMREWRITE_READ_SOURCE_H

#include "asmrewrite/model/program.h"

/* A program that has only its statements and its name. */
Program split_source(const RewriteJob *job, const Target *target);

/* Expands macros, parses, and assembles the twin. False sets `failure` or `is_instrumented`. */
bool read_source(Program *program);

#endif
