/* Turning assembly into an instrumented object, whichever driver asked for it. */
#ifndef ICC_WRAPPER_ASSEMBLING_ASSEMBLE_H
#define ICC_WRAPPER_ASSEMBLING_ASSEMBLE_H

#include "asmrewrite/rewrite.h"

typedef struct {
    RewriteJob job;
    const char *output;
    const char *refusal;  /* why it must stay uncounted, or null */
    Command side_outputs; /* assembler options for the final run alone */
    /* Makes the plain object. Its messages are the ones that the user expects. */
    Command plain;
    bool plain_has_side_effects; /* a listing, say: it must run even if all goes well */
    Command bare_plain;          /* the same, without the options that write other files */
} Assembly;

/* Quietly makes the object that the code is then held against. */
void make_plain_object(Assembly *assembly);

/* Returns a wait status. */
int assemble(const Assembly *assembly);

/* For an output that is the plain object already. Returns null, or why it is left as it is. */
const char *replace_with_counted(const Assembly *assembly);

#endif
