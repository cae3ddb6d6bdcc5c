/* Compilers number what has no name, such as lambdas, and a new one renumbers those after it. */
#ifndef ICC_REPORT_VIEWS_DIFF_NUMBERING_H
#define ICC_REPORT_VIEWS_DIFF_NUMBERING_H

#include "support/memory.h"

#include <stdbool.h>

/* Leaves out such endings as .isra.0 and .cold, which name copies and parts of a function. */
size_t length_without_suffixes(const char *symbol);

/* Without those, and with each number that of the first, as a new string. */
char *steady_symbol(const char *symbol);

typedef struct {
    const char *symbol;
    bool is_new;  /* of the two sides */
    char *paired; /* filled in: a new string to take the symbol's place, or null */
    void *owner;
} Numbered;

/* Takes the functions that ran, and reorders them. Of those that differ only in such numbers, each
 * is paired with the one of its rank on the other side. If the sides have unequally many, all get
 * one name, and so are summed. */
void pair_numbered(Numbered *functions, size_t count);

#endif
