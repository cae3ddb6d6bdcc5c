/* What the passes know of an instruction or a relocation, on any CPU. */
#ifndef ICC_ASMREWRITE_TARGET_FACTS_H
#define ICC_ASMREWRITE_TARGET_FACTS_H

#include <stdbool.h>
#include <stdint.h>

/* A bit for each general register, and for each condition flag that added code may change. */
typedef uint32_t RegisterSet;

typedef enum {
    CONTROL_NONE,
    CONTROL_BRANCH, /* conditional */
    CONTROL_JUMP,
    CONTROL_INDIRECT_JUMP,
    CONTROL_CALL,
    CONTROL_INDIRECT_CALL,
    CONTROL_SYSCALL,
    CONTROL_RETURN,
    CONTROL_TRAP, /* never completes */
} Control;

/* What the passes need to know of one instruction. If unsure, it reads and does not kill. */
typedef struct {
    RegisterSet reads, kills;
    RegisterSet writes;   /* the general registers that it may change */
    RegisterSet result;   /* its destination, if that is a general register */
    int32_t displacement; /* of the place it names, from its own end, if `is_relative` */
    RegisterSet stepped;  /* with a `step`: all it does to the whole of this register is add that */
    int32_t step;
    uint32_t operation; /* the target's own name for it */
    uint8_t length;
    uint8_t reach_bits;   /* if not 0: it branches less than 1 << reach_bits bytes, either way */
    uint8_t control;      /* Control */
    bool is_relative : 1; /* it names a place by its distance */
    bool is_short_branch : 1; /* the assembler cannot lengthen it */
    bool is_landing_mark : 1; /* indirect branches must land on it */
    bool is_nop : 1;
    bool clears_result : 1;
    bool is_plain_return : 1;
    bool sets_up_frame : 1; /* debuggers look for it at the start of a function */
    bool is_arithmetic : 1; /* it could turn one address into another */
    bool accesses_memory : 1;
    bool names_memory : 1; /* by an operand, not only through the stack */
    bool may_fault : 1;    /* other than by running out of stack */
    bool is_interrupt : 1; /* it raises a signal once it is done */
    bool moves_stack : 1;
    bool opens_exclusive : 1; /* a load that watches its memory, until an instruction closes it */
    bool closes_exclusive : 1;
    bool is_unusual : 1; /* more likely data than code */
    bool computes_in_stack_pointer : 1;
    bool uses_counter_base : 1;  /* it uses the register that selects a thread's counters */
    bool uses_fragile_state : 1; /* registers that a system call does not keep, such as SVE's */
    bool has_variant_size : 1;   /* for the target's own use */
} Facts;

/* An instruction that authors put where control never comes. */
static inline bool is_filler(const Facts *facts)
{
    return facts->is_nop || facts->is_interrupt || facts->control == CONTROL_TRAP;
}

typedef enum {
    RETURN_ADDRESS_IGNORED,
    RETURN_ADDRESS_READ,
    RETURN_ADDRESS_CHANGED,
} ReturnAddressUse;

typedef enum {
    RELOCATION_OTHER,
    RELOCATION_RELATIVE,   /* symbol + addend - place */
    RELOCATION_GOT,        /* names the symbol's entry in the GOT */
    RELOCATION_TLS_CALL,   /* from here to the next call, the linker rewrites the code as one */
    RELOCATION_TLS_MODULE, /* the same, and an executable gets fewer instructions */
    RELOCATION_DESCRIPTOR, /* marks the call of a TLS descriptor, which keeps every register */
    RELOCATION_LOW_BITS,   /* completes an address that another instruction has begun */
} RelocationKind;

enum {
    LONGEST_TLS_SEQUENCE = 4 /* instructions */
};

#endif
