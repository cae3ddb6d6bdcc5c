/* Functions, printed with a count beside each instruction. */
#ifndef ICC_REPORT_VIEWS_MACHINE_CODE_LISTING_H
#define ICC_REPORT_VIEWS_MACHINE_CODE_LISTING_H

#include "report/analysis/branches.h"

/* The site's line in a hand-written file. Empty if it has none, or the file cannot be read. */
Text written_line(const Site *site);

/* branches_of() each unit, made when it is first needed. */
typedef struct {
    const Model *model;
    Branch **by_unit;
} Branches;

Branches branches_create(const Model *model);
const Branch *find_branch(const Branches *branches, const Site *site); /* as branch_at() */
void branches_free(const Branches *branches);

/* The sites of each function must lie together, in the order of the code. */
void print_listing(const Model *model, const Sites *sites);

#endif
