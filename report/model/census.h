/* Which processes a sum holds, and which it should hold. */
#ifndef ICC_REPORT_MODEL_CENSUS_H
#define ICC_REPORT_MODEL_CENSUS_H

#include "report/profile/reader.h"
#include "support/names.h"

/* All zeros is empty. A process that is added twice is one member. */
typedef struct {
    VEC(struct Member *) members;
    Names by_image;
} Census;

/* Neither keeps a pointer into its argument. */
void census_add(Census *census, const Profile *profile);
void census_add_absentee(Census *census, const Absentee *absentee);

/* Whether the sum holds the process. */
bool census_holds(const Census *census, uint64_t image);

/* Whether it holds the process, or knows that it ran nothing. If so, it must have its children. */
bool census_accounts_for(const Census *census, uint64_t image);

typedef VEC(char *) Reasons;

/* A sentence for each process that is missing. */
Reasons census_missing(const Census *census);
void reasons_free(const Reasons *reasons);

void census_free(Census *census);

#endif
