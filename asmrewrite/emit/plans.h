/* Writes the plans of format/plan.h, and makes room for the counters. */
#ifndef ICC_ASMREWRITE_EMIT_PLANS_H
#define ICC_ASMREWRITE_EMIT_PLANS_H

#include "asmrewrite/emit/instrumented.h"

#define SECTION_NUMBER_MARK "..icc" /* and a number: see write_rewritten() */

/* Appends to the text that emit_code() has written, whose labels the plans name. */
void emit_plans(const Instrumented *file, bool numbers_sections, Buffer *out);

/* A plan that holds nothing but the news that the whole file is left uncounted. */
void emit_uncounted_plan(const Program *program, const char *reason, Buffer *out);

#endif
