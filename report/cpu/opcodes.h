/* One instruction as objdump writes it, by libopcodes. */
#ifndef ICC_REPORT_CPU_OPCODES_H
#define ICC_REPORT_CPU_OPCODES_H

#include "support/text.h"

#include <stdint.h>

/* A CPU as libopcodes numbers it. */
typedef struct {
    const char *name;
    int family;            /* a bfd_arch_ */
    unsigned long variant; /* a bfd_mach_ */
} Architecture;

typedef struct Printer {
    const Architecture *architecture;
    Buffer text;
    /* Adds an address to `text`, in the caller's own terms. */
    void (*print_address)(struct Printer *printer, uint64_t address);
    const void *context; /* for print_address() */
    bool keeps_comment;  /* that objdump puts after an instruction */

    /* Filled while printing. */
    size_t start; /* of the instruction in `text` */
    bool in_comment, has_address;
} Printer;

/* Adds the instruction that starts `code`, and lies at `address`, to the printer's text. */
void print_instruction(Printer *printer, Text code, uint64_t address);

#endif
