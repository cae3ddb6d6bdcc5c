/* The uncounted functions that counted code calls directly. */
#ifndef ICC_REPORT_ANALYSIS_CALLEES_H
#define ICC_REPORT_ANALYSIS_CALLEES_H

#include "report/model/model.h"

typedef struct {
    const char *symbol; /* in the model */
    int64_t calls;
} Callee;

typedef VEC(Callee) Callees;

/* Those that were called, by symbol. */
Callees external_callees(const Model *model);

#endif
