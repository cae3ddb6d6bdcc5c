/* The sum of any number of profiles: all that a view sees. Equal modules and units are kept
 * once, so memory depends on the amount of code and not on the number of runs. */
#ifndef ICC_REPORT_MODEL_MODEL_H
#define ICC_REPORT_MODEL_MODEL_H

#include "report/call_graph/call_records.h"
#include "report/model/census.h"
#include "report/model/region_sums.h"
#include "report/profile/reader.h"
#include "support/names.h"

typedef struct {
    IccModuleRecord *record;
    Names units_by_content;
} Module;

/* A piece of code in one module, with its counts over all threads and processes. */
typedef struct {
    IccUnit *code;
    const IccModuleRecord *module;
    int64_t *flows; /* for each arc */
    /* For each instruction and the end: how its correction differs from the one before. */
    int64_t *correction_steps;

    /* Filled by model_finish(). */
    int64_t *hits;      /* for each instruction: how often it ran */
    int64_t *calls;     /* for each function */
    uint32_t *routines; /* for each function */
    bool *is_hidden; /* for each instruction: a filter leaves it out, and has zeroed its counts */
    bool is_in_hidden_module;
} Unit;

typedef struct {
    uint32_t first, end;
} Span;

Span instructions_of(const Unit *unit, uint32_t function);

/* A function as people mean it: with its cold parts, and one for all the programs that hold equal
 * code. Static functions of one name are different routines. */
typedef struct {
    const char *symbol;
    char *name;        /* demangled */
    const char *label; /* and without parameters */
    const char *source;
    bool has_namesake;
} Routine;

/* Its name, and its source if that is needed to tell it apart, as a new string. */
char *routine_title(const Routine *routine);

/* A profile that went into a model, for a view that must read it again. */
typedef struct {
    char *path;
    Buffer bytes; /* empty if the name will give the same */
} Source;

/* All zeros is empty. */
typedef struct {
    VEC(Module) modules;
    VEC(Unit) units;
    VEC(Routine) routines;    /* by symbol */
    VEC(Inexactness) inexact; /* empty if every count is exact */
    int64_t total;            /* of what the filters select */
    int64_t whole;            /* of the selected threads, whatever code the filters select */
    Regions regions;
    CallRecords call_records;
    bool is_filtered;
    int64_t profile_count;
    Census census;
    VEC(Source) sources;

    int64_t magnitude; /* as in Profile */
    Names modules_by_content, inexact_by_text;
} Model;

/* Keeps no pointer into `profile`. False if the sums would overflow. */
bool model_add(Model *model, const Profile *profile);

/* The model's number for a profile's unit, or NO_INDEX. */
uint32_t model_find_unit(const Model *model, const Profile *profile, uint32_t unit);

/* Call once, after the last model_add(). */
void model_finish(Model *model);

void find_routines(Model *model); /* a part of it */

/* Adds a reason, unless it is there already. */
void note_inexact(Model *model, const char *function, const char *reason);

void model_free(Model *model);

#endif
