/* The seam between the passes and the CPU: all that default counting asks of one. The optional
 * modes ask for more in modes/mode_target.h. */
#ifndef ICC_ASMREWRITE_TARGET_TARGET_H
#define ICC_ASMREWRITE_TARGET_TARGET_H

#include "asmrewrite/target/facts.h"
#include "format/plan.h"
#include "support/text.h"

struct Program;

/* A place among a unit's counters, whose address in the thread's copy a register can hold. */
typedef struct {
    const char *counters; /* the unit's label, and a plus sign; null for no base */
    uint32_t offset;      /* a multiple of the page that the unit's counters are aligned to */
} Base;

/* Where a sequence of added code goes. The target writes it to `out`, one statement to a line. */
typedef struct {
    Buffer *out;
    RegisterSet live;
    bool frame_follows_stack; /* moving the stack pointer needs unwind directives */
    bool keep_flags;          /* whether they are live or not */
    bool is_irregular;        /* hand-written, say, so that no convention holds */
    bool link_is_unsaved;     /* the unwinder takes the return address from its register */
    Base base;                /* that Target.base_register holds; it is live then */
} Site;

/* A signal may find a thread anywhere in a sequence, so one instruction of it must do the deed,
 * such as the store of a load, add and store. This is the length of `out` just after that one. */
typedef size_t Effect;

typedef struct {
    Effect overwritten; /* from when the loop's own register holds the distance; 0 if never */
    Effect counted;
} LoopExit;

/* A test that skips rarely needed code. It branches to `label` if the code is needed, or if not. */
typedef struct {
    const char *label;
    bool if_needed;
} Branch;

typedef struct {
    uint16_t machine; /* an ELF EM_ number */
    RegisterSet everything, flags;
    RegisterSet lost_in_calls; /* no compiler keeps a value in these across a call or a return */
    /* If counters take several instructions to find: one of those registers, to keep a Base in. */
    RegisterSet base_register;
    uint8_t stack_register, link_register; /* DWARF numbers; the second is 0 if there is none */
    uint8_t instruction_size; /* if all have one. Distances then count from their start. */
    int32_t initial_frame_size;
    uint32_t increment_size;         /* in bytes, in its cheapest form */
    uint32_t jump_size;              /* a nop of this size has room to be patched */
    uint32_t line_bits;              /* instructions are fetched in lines of 1 << line_bits bytes */
    uint32_t restart_signature;      /* glibc's RSEQ_SIG */
    const char *counter_base_in_use; /* the reason to give for Facts.uses_counter_base */

    /* Text. The lists of directives end in null. */
    bool hash_is_operand;            /* # starts a comment only where a statement would start */
    uint8_t word_size;               /* of .word */
    const char *own_syntax;          /* the directive under which added code is read */
    const char *const *syntaxes;     /* directives that choose a syntax */
    const char *const *other_widths; /* directives that start 16-bit or 32-bit code */
    const char *dollar_syntax;       /* the directive under which $ means `.` */
    const char *program_counter;     /* its name in an operand */
    const char *no_relocation;

    /* Reading the plain code */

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

    /* Changes the text of the jump tables whose entries are too narrow to grow. May be null. */
    void (*widen_tables)(struct Program *program);

    /* Writing added code. A `word`, `entry` or `counter` is reached in the thread's own copy. */

    /* What an increment costs where `live` is live, in units of the cheapest form. */
    float (*increment_cost)(RegisterSet live);
    Effect (*emit_increment)(const Site *site, const char *word, int32_t amount);
    /* Whether a base can be fetched without saving a register, and the code that does. */
    bool (*has_room_for_base)(RegisterSet live);
    void (*emit_base)(const Site *site, Base base);
    /* The ways into and out of a loop: see IccInduction. The way out may change the flags. */
    void (*emit_loop_entry)(const Site *site, const IccInduction *induction, const char *entry);
    LoopExit (*emit_loop_exit)(const Site *site, const IccInduction *induction, const char *entry,
                               const char *counter);
    /* The two halves of an entry check. The test is false, and writes nothing, if it cannot. */
    bool (*emit_entry_test)(const Site *site, Branch branch);
    void (*emit_entry_hook)(const Site *site);
    /* It may define `label`. */
    void (*emit_syscall_hook)(const Site *site, const Facts *syscall, const char *label);
    /* The same direct branch, jump or call, to `label`. */
    void (*emit_branch)(Buffer *out, const Facts *branch, const char *label);
    /* The branch with the opposite condition. False if there is none. */
    bool (*emit_opposite_branch)(Buffer *out, const Facts *branch, const char *label);
    void (*emit_jump)(Buffer *out, const char *label);
} Target;

#endif
