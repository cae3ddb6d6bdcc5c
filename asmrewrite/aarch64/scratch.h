/* The registers and stack that added code may use, and how it reaches a thread's words. */
#ifndef ICC_ASMREWRITE_AARCH64_SCRATCH_H
#define ICC_ASMREWRITE_AARCH64_SCRATCH_H

#include "asmrewrite/aarch64/aarch64.h"

enum {
    MOST_BORROWED = 3
};

typedef struct {
    unsigned at[MOST_BORROWED];
    unsigned count, dead_count; /* the dead ones come first */
} Borrowed;

/* Those that are free to use at a site. */
unsigned dead_register_count(RegisterSet live);

/* Registers outside `spared`; saves those that are live. */
Borrowed borrow_registers(const Site *site, unsigned count, RegisterSet spared);
void give_registers_back(const Site *site, const Borrowed *scratch);

/* For the unwinder, after a push or a pop. */
void note_stack_growth(const Site *site, int bytes);

/* Leaves in `address` that of the page of `word` in the thread's copy. */
void emit_page_of(const Site *site, const char *word, unsigned address, unsigned helper);

typedef struct {
    char text[80];
} Operand;

/* Whether the site's base reaches the word with no further instruction. */
bool is_near_base(const Site *site, const char *word);

/* The operand of a load or store. Unless it is near the base, this first fills `address`, and may
 * change `helper`. */
Operand emit_operand(const Site *site, const char *word, unsigned address, unsigned helper);

/* With x30 saved, and x16 and x17, which a veneer would change. `before` is written just before the
 * call. Takes effect when that comes back. */
Effect emit_saving_call(const Site *site, const char *before, const char *name);

#endif
