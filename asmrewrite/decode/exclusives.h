/* A memory access between an exclusive load and its store may make the store fail for ever. */
#ifndef ICC_ASMREWRITE_DECODE_EXCLUSIVES_H
#define ICC_ASMREWRITE_DECODE_EXCLUSIVES_H

#include "asmrewrite/model/program.h"

/* Keeps added code off every way from the one to the other. Needs link_branches(). */
void glue_exclusives(Program *program);

#endif
