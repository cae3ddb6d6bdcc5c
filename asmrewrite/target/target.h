/* The seam between the passes and the CPU. */
#ifndef ICC_ASMREWRITE_TARGET_H
#define ICC_ASMREWRITE_TARGET_H

#include "format/plan.h"
#include "support/text.h"

#include <stdint.h>

/* A bit for each general register and each condition flag. */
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

/* What the passes need to know of one instruction. Where in doubt, it reads and does not kill. */
typedef struct {
    RegisterSet reads, kills;
    RegisterSet writes;   /* the general registers that it may change */
    RegisterSet result;   /* its destination, if that is a general register */
    int32_t displacement; /* of the place it names, from its own end, if `is_relative` */
    int32_t step;         /* if not 0, all it does to the whole of `result` is add this */
    uint16_t operation;   /* the target's own name for it */
    uint8_t length;
    uint8_t control;          /* Control */
    bool is_relative : 1;     /* it names a place by its distance */
    bool is_short_branch : 1; /* the assembler cannot lengthen it */
    bool is_landing_mark : 1; /* indirect branches must land on it */
    bool is_nop : 1;
    bool is_plain_return : 1;
    bool sets_up_frame : 1; /* debuggers look for it at the start of a function */
    bool is_arithmetic : 1; /* it could turn one address into another */
    bool accesses_memory : 1;
    bool names_memory : 1; /* by an operand, not only through the stack */
    bool may_fault : 1;    /* other than by running out of stack */
    bool is_interrupt : 1; /* it raises a signal once it is done */
    bool moves_stack : 1;
    bool is_unusual : 1; /* more likely data than code */
    bool computes_in_stack_pointer : 1;
    bool uses_counter_base : 1; /* it uses the register that selects a thread's counters */
    bool has_variant_size : 1;  /* for the target's own use */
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
    RELOCATION_GOT,        /* names the symbol's slot in the GOT */
    RELOCATION_TLS_CALL,   /* from here to the next call, the linker rewrites the code as one */
    RELOCATION_TLS_MODULE, /* the same, and an executable gets fewer instructions */
} RelocationKind;

enum {
    LONGEST_TLS_SEQUENCE = 4 /* instructions */
};

/* Added code is AT&T-style text, one statement to a line. */
typedef struct {
    Buffer *out;
    RegisterSet live;
    bool frame_follows_stack; /* moving the stack pointer needs unwind directives */
    bool keep_flags;          /* whether they are live or not */
    bool is_irregular;        /* hand-written, say, so that no convention holds */
    const char *lane;         /* of the running total, if its bump has just ended; or null */
    IccInduction stride;      /* for HOOK_INSTALMENT */
} Site;

/* What added code calls the runtime for: see format/plan.h. */
typedef enum {
    HOOK_GATE,
    HOOK_ARRIVE,
    HOOK_RETURN,
    HOOK_RESUME,
    HOOK_SPEND,
    HOOK_INSTALMENT, /* tested for like the others, but done in place */
} Hook;

typedef struct {
    uint16_t machine; /* an ELF EM_ number */
    RegisterSet everything, flags;
    uint8_t stack_register; /* its DWARF number */
    int32_t initial_frame_size;
    uint32_t bump_size;     /* in bytes, in its cheapest form */
    uint32_t test_size;     /* of the branch that may follow one */
    uint32_t line_bits;     /* instructions are fetched in lines of 1 << line_bits bytes */
    const char *own_syntax; /* the directive under which added code is read */
    const char *no_relocation;
    uint32_t restart_signature; /* glibc's RSEQ_SIG */

    /* False if the bytes are not an instruction that the decoder knows. */
    bool (*decode)(Text code, Facts *facts);
    /* The worst that such an instruction may do, if it is all of `code`. False unless its encoding
     * shows that it does not branch. */
    bool (*assume)(Text code, Facts *facts);
    /* What the function that starts `code` does with the address it should return to. */
    ReturnAddressUse (*return_address_use)(Text code);
    RelocationKind (*relocation_kind)(uint32_t type);
    /* Where part `index` of a TLS sequence of `length` instructions starts in an executable, from
     * the start of the first; -1 if it is gone. */
    int (*relaxed_offset)(RelocationKind kind, int length, int index);
    /* The DWARF number of a register's name, or -1. */
    int (*frame_register)(Text name);

    /* What adding one costs where `live` is live, in units of the cheapest form. */
    float (*bump_cost)(RegisterSet live);
    /* The counter changes with the last instruction of begin_bump(). */
    void (*begin_bump)(const Site *site, const char *counter, int32_t amount);
    void (*end_bump)(const Site *site);
    /* The ways into and out of a loop: see IccInduction. The way out may change the flags. Its
     * first part is true if it leaves the distance in the loop's own register, and the counter
     * changes with the second. */
    void (*emit_loop_entry)(Buffer *out, const IccInduction *stride, const char *entry);
    bool (*measure_loop)(const Site *site, const IccInduction *stride, const char *entry);
    void (*count_loop)(const Site *site, const IccInduction *stride, const char *counter);
    void (*end_loop)(const Site *site, const IccInduction *stride);
    /* These three may change the flags too: see IccInduction.weight. The lane changes with the last
     * instruction of begin_payment(). */
    void (*emit_mark)(Buffer *out, const IccInduction *stride);
    void (*begin_payment)(const Site *site, const IccInduction *stride, const char *lane);
    void (*end_payment)(const Site *site, const IccInduction *stride);
    /* Skips a hook where it is not needed. False if it cannot. */
    bool (*emit_hook_test)(const Site *site, Hook hook, const char *label, bool jump_if_needed);
    /* The call is the last instruction of begin_hook(). False if the hook does not come back. */
    bool (*begin_hook)(const Site *site, Hook hook);
    void (*end_hook)(const Site *site, Hook hook);
    /* Both set ICC_SYMBOL_JUMP: to a number, and to where an indirect jump with this text leads.
     * The second is false if it cannot. */
    void (*emit_jump_note)(const Site *site, int32_t note);
    bool (*emit_indirect_jump_note)(const Site *site, Text jump);
    void (*emit_syscall_hook)(const Site *site, const Facts *syscall, const char *label);

    /* The same direct branch, jump or call, to `label`. */
    void (*emit_branch)(Buffer *out, const Facts *branch, const char *label);
    /* The branch with the opposite condition. False if there is none. */
    bool (*emit_opposite_branch)(Buffer *out, const Facts *branch, const char *label);
    void (*emit_jump)(Buffer *out, const char *label);
} Target;

extern const Target x86_64_target;

#endif
