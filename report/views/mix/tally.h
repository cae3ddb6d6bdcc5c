/* Sums of what instructions do, in groups: the part that `mix` and `flops` share. */
#ifndef ICC_REPORT_VIEWS_MIX_TALLY_H
#define ICC_REPORT_VIEWS_MIX_TALLY_H

#include "report/model/sites.h"
#include "report/output/sheet.h"

/* A profile holds no masks, repeat counts or vector lengths, so some sums are known only within
 * bounds. */
typedef struct {
    int64_t least, most;
    bool is_open; /* there is no most */
} Amount;

typedef struct {
    const Cpu *cpu; /* only from tally_all() */
    int64_t instructions;
    int64_t by_certainty[AMOUNT_UNKNOWN + 1];
    Amount read, written, moved, flops; /* moved is read and written together */
} Tally;

typedef struct {
    char *key;
    const Routine *routine; /* null unless functions are kept apart */
    Facts facts;            /* of its first instruction */
    Tally tally;
} Group;

typedef VEC(Group) Groups;

/* Appends what tells groups apart. */
typedef void GroupKey(Buffer *key, const Facts *facts);

/* A null `key` makes no difference between instructions. Groups with more instructions come first,
 * and those of one function stay together. */
Groups group_instructions(const Model *model, GroupKey *key, bool per_function);
void groups_free(const Groups *groups);

Tally tally_all(const Model *model);

static inline bool is_exact(Amount amount)
{
    return !amount.is_open && amount.least == amount.most;
}

/* "12", "12 to 20" or "at least 12", as a new string. */
char *format_amount(Amount amount);

/* Fills two fields: the least, and the most or null. */
void sheet_add_amount(Sheet *sheet, Amount amount);

/* Sets `key` and `key`_max in the same way. */
void json_set_amount(json_t *object, const char *key, Amount amount);

/* The bytes read and written, and why any figure is a bound. */
void print_bytes(const Tally *tally);
void add_bytes_json(json_t *report, const Tally *tally);

#endif
