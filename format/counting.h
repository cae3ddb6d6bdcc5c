/* What instrumented code and the runtime agree on: where counters lie, and which hooks are called.
 */
#ifndef ICC_FORMAT_COUNTING_H
#define ICC_FORMAT_COUNTING_H

#include <stdint.h>

/* 64-bit counters, in a writable section with no contents. Code reaches them as
 * %gs:counter(%rip). A process starts with a %gs base of 0, which selects the section itself; any
 * other thread's base is the distance to that thread's own copy.
 * mold orders sections by name, and this one must come before a .bss of any size. */
#define ICC_COUNTER_SECTION ".arcs.icc"

/* On AArch64 that distance lies here, from the thread pointer: in the second word of the thread's
 * control block, which the ABI reserves and neither glibc nor musl uses.
 *
 * The hooks below are described for x86-64. On AArch64 each is called by `bl`, keeps all else but
 * x16, x17 and x30, and keeps the flags. __icc_syscall keeps the first two as well, and returns one
 * instruction further if it has made the call. The optional modes have __icc_arrive alone, with its
 * kind (hook_kinds.h) in a `movz xzr` before the call, and the three registers on the stack. */
enum {
    ICC_DISTANCE_SLOT = 8
};

/* The symbols below are hidden: the runtime defines them once in each executable and library. */

/* Every plan refers to this, so a link without the runtime fails and names the cure. */
#define ICC_SYMBOL_LINK_GUARD "link_with_icc_wrap_to_use_instrumented_objects"

/* Code that may be entered by a thread the runtime has not met has an entry check:
 *     cmpb $0, link_with_icc_wrap_gate(%rip); je 1f; call __icc_enter; 1:
 * Where flags are live, the call is made without the test. __icc_enter keeps every register and
 * flag, and is called below the red zone, with any stack alignment. It guards global and
 * address-taken functions of -fPIC and hand-written code, ifunc resolvers, and _start.
 * The byte's symbol names the cure too: bfd stops at it, before any plan, when it links a library.
 */
#define ICC_SYMBOL_CHECKS_ENTRIES "link_with_icc_wrap_gate"
#define ICC_SYMBOL_ENTER "__icc_enter"

/* Before each `syscall`:    lea 1f(%rip), %r11; jmp __icc_syscall; 1: syscall
 * The hook may change %rcx and %r11 alone, and goes on at %r11 (or 2 further, with a result in
 * %rax). No counter lies between the jump and the system call. */
#define ICC_SYMBOL_SYSCALL "__icc_syscall"

/* On AArch64, these make those two system calls in place of the program, and use no stack. */
#define ICC_SYMBOL_EXIT "__icc_exit"
#define ICC_SYMBOL_EXIT_GROUP "__icc_exit_group"

/* Called before each `int $0x80`, as __icc_enter is. */
#define ICC_SYMBOL_LEGACY_SYSCALL "__icc_legacy_syscall"

/* With --icc-callgraph or --icc-budget, each counter also adds a constant to its module's running
 * total. The constants are such that the total is exact whenever the thread is outside the module's
 * units. The total is kept in several words among the counters, its partial sums. Additions take
 * them in turn, so that one need not wait for the last.
 *
 * An executable's code is shorter than its units say (see ICC_INSTRUCTION_SHARED_ONLY), and the
 * difference is taken off ICC_SYMBOL_EXECUTABLE_TOTAL. That is the first partial sum in an
 * executable, and an idle word in a library. */
#define ICC_SYMBOL_TOTAL "__icc_total"
#define ICC_SYMBOL_EXECUTABLE_TOTAL "__icc_executable_total"

enum {
    ICC_PARTIAL_SUMS = 8,
    ICC_CALL_GRAPH_SUMS = 3 /* each hook has to add them up */
};

/* The hooks of those modes keep every register, but not the flags. A far one is called with the
 * stack pointer lowered by ICC_FAR_BYTES, past the red zone and a place for the flags.
 *
 * The first four come at each function's start and before each return. __icc_return is reached by a
 * jump, and returns in the function's stead. After each call, and at each landing pad, __icc_resume
 * is called if __icc_frame is below the stack pointer. __icc_spend is called if a partial sum,
 * which the runtime biases, is not negative after it has grown. */
#define ICC_SYMBOL_ARRIVE "__icc_arrive"
#define ICC_SYMBOL_ARRIVE_FAR "__icc_arrive_far"
#define ICC_SYMBOL_RETURN "__icc_return"
#define ICC_SYMBOL_RETURN_FAR "__icc_return_far"
#define ICC_SYMBOL_RESUME_FAR "__icc_resume"
#define ICC_SYMBOL_SPEND_FAR "__icc_spend"
#define ICC_SYMBOL_FRAME "__icc_frame"

enum {
    ICC_FAR_BYTES = 136
};

/* Before a tail jump, this word is given the target: its address, icc_jump_to() of its name, or
 * ICC_JUMP_TO_COUNTED. Nothing else tells a tail call from the next call that a library makes of a
 * callback, after one that ended in a jump to other uncounted code. */
#define ICC_SYMBOL_JUMP "__icc_jump"
#define ICC_JUMP_TO_COUNTED (-1)

static inline int32_t icc_jump_to(const char *name)
{
    uint32_t hash = 0;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x01000193U;
    return ICC_JUMP_TO_COUNTED - 1 - (int32_t)(hash >> 2);
}

/* No more of the plain code's instructions run between two checks of a budget. */
enum {
    ICC_LONGEST_UNCHECKED = 2000,
    ICC_LARGEST_INSTALMENT = 1000, /* of those, what a loop may owe: see IccInduction */
};

/* An induction variable: a register that grows by `step` each time that one block of a small loop
 * runs, and so stands in for that block's increment. Each way into the loop stores the register in
 * the word `entry`, and each way out adds to the counter how far it has come since. So the counter
 * holds `step` times the count, and lacks only the trips of a loop that is still running. A thread
 * that stops in a range of the loop adds those as if it had left, and one that resumes there takes
 * them back.
 *
 * With a `weight`, the loop does not add to the running total on each trip either. The way in sets
 * ICC_SYMBOL_MARK to the register plus `lead`, and the way out adds icc_owed_by(). Under a budget,
 * a loop that passes its mark adds an instalment, and moves the mark on by `lead`. */
typedef struct {
    uint32_t counter;
    uint32_t entry; /* a word after the plan's counters; or 0, if the register always starts at 0 */
    int32_t step;
    uint32_t general_register; /* as instructions encode it */
    int32_t weight;            /* of one trip; if not 0, `step` is a power of two, signed */
    int32_t lead;
} IccInduction;

#define ICC_SYMBOL_MARK "__icc_mark"

static inline int64_t icc_owed_by(const IccInduction *induction, uint64_t value, uint64_t mark)
{
    const int64_t distance = (int64_t)(value + (uint64_t)induction->lead - mark);
    const uint64_t trips = (uint64_t)(distance >> __builtin_ctz((unsigned)induction->step));
    return (int64_t)(trips *
                     (uint64_t)(induction->step < 0 ? -induction->weight : induction->weight));
}

/* The instructions that have run but are not yet in the running total, at the start of a range. */
typedef struct {
    int32_t instructions;
    uint16_t more_in_executable; /* taken off ICC_SYMBOL_EXECUTABLE_TOTAL ahead of time */
    uint8_t has_returned;        /* 1 between a return's far hook and the return itself */
    uint8_t owes_trips; /* 1 if icc_owed_by() the range's induction variable is pending too */
} IccPending;

#endif
