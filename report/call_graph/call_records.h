/* The records of --icc-callgraph, summed over threads and processes. Views read them through
 * graph.h. */
#ifndef ICC_REPORT_CALL_GRAPH_CALL_RECORDS_H
#define ICC_REPORT_CALL_GRAPH_CALL_RECORDS_H

#include "report/profile/reader.h"
#include "support/names.h"

/* All zeros is empty. */
typedef struct {
    VEC(IccPairRecord *) list;
    Names by_ends; /* the keys lie in the records */
} PairSums;

/* All zeros is empty. Units have the model's numbers. */
typedef struct {
    PairSums pairs;
    PairSums inclusives; /* each function as a callee, with no caller and no calls */
    /* Processes that ran counted code, with a call graph and without one. */
    int64_t processes_with, processes_without;
    int64_t processes_lost; /* those without that kept one, but were read from a live file */
} CallRecords;

/* `unit_numbers` holds the model's number for each unit of the profile. */
void call_records_add(CallRecords *records, const Profile *profile, const uint32_t *unit_numbers);

void call_records_free(CallRecords *records);

#endif
