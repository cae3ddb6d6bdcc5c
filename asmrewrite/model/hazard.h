/* Code that must stay as it is. Several passes find it, and find_functions() acts on it. */
#ifndef ICC_ASMREWRITE_MODEL_HAZARD_H
#define ICC_ASMREWRITE_MODEL_HAZARD_H

#include "asmrewrite/model/object.h"

typedef struct {
    SectionOffset place;
    const char *reason;
    bool starts_row; /* a computed address may also reach the evenly spaced functions that follow */
} Hazard;

typedef VEC(Hazard) Hazards;

static inline void add_hazard(Hazards *hazards, SectionOffset place, const char *reason)
{
    VEC_PUSH(*hazards, (Hazard){place, reason, false});
}

static inline void add_row_hazard(Hazards *hazards, SectionOffset place, const char *reason)
{
    VEC_PUSH(*hazards, (Hazard){place, reason, true});
}

#endif
