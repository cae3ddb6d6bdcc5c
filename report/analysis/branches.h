/* Where blocks start and end, and the ways that their branches went. */
#ifndef ICC_REPORT_ANALYSIS_BRANCHES_H
#define ICC_REPORT_ANALYSIS_BRANCHES_H

#include "report/model/sites.h"

bool starts_its_block(const Site *site);
bool ends_its_block(const Site *site);

/* A block ends with a conditional branch if it has both ways out. */
typedef struct {
    bool can_jump, can_fall;
    int64_t taken, not_taken;
} Branch;

/* A new array, with an item for each block. */
Branch *branches_of(const Unit *unit);

/* The item of `branches` for a site that is a conditional branch, or else null. */
const Branch *branch_at(const Branch *branches, const Site *site);

#endif
