#include "stepper/qemu/guest.h"

#include "report/base/display.h"
#include "stepper/count.h"
#include "stepper/qemu/kinds.h"
#include "stepper/trace_listing.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

/* A signal handler that was entered, and what its thread had completed before. */
typedef struct {
    uint64_t frame;
    const Site *previous;
} Interruption;

typedef struct {
    uint64_t number, record; /* as in log_line.h */
    pid_t tid;
    VEC(Site *) pending;
    uint64_t pc, sp; /* at the start of the pending block */
    uint32_t compile_flags;
    bool awaits_sp; /* `sp` is still that of the block before */
    const Site *previous;
    VEC(Interruption) interruptions;
} Thread;

typedef struct {
    uint64_t address; /* the key of its entry in `block_index` */
    uint32_t length;
} Block;

struct Guest {
    Modules *modules;
    const Emulation *emulation;
    pid_t pid;
    Space *space;
    uint64_t base; /* as in LINE_BASE */
    VEC(Thread) threads;
    /* The blocks that were logged but not run. That line names no thread, so of those that are at
     * such a block, the first that does not get past it takes the entry. */
    VEC(uint64_t) stopped;
    uint64_t dumped_pc;
    VEC(Block *) blocks;
    Names block_index;
    Block *listing; /* the one whose lines are being read, or null before its first */
};

static const CodeRules emulated_code = {aarch64_kind, .is_emulated = true};

static _Noreturn void fail(const char *fault, uint64_t address)
{
    fatal("cannot follow QEMU's log at %#" PRIx64 ": %s", address, fault);
}

static Text key_of(const uint64_t *address)
{
    return (Text){(const char *)address, sizeof *address};
}

static Block *get_block(Guest *guest, uint64_t address)
{
    const uint32_t index = names_find(&guest->block_index, key_of(&address));
    if (index < guest->blocks.count)
        return guest->blocks.at[index];
    Block *block = NEW(Block, 1);
    block->address = address;
    *names_slot(&guest->block_index, key_of(&block->address)) = guest->blocks.count;
    VEC_PUSH(guest->blocks, block);
    return block;
}

Guest *guest_open(Modules *modules, const Emulation *emulation, pid_t pid)
{
    Guest *guest = NEW(Guest, 1);
    *guest = (Guest){modules, emulation, pid, .space = space_open(modules, pid, &emulated_code)};
    guest_read_mappings(guest, pid);
    return guest;
}

Guest *guest_fork(const Guest *parent, pid_t forker, pid_t child)
{
    Guest *guest = guest_open(parent->modules, parent->emulation, child);
    guest->base = parent->base;
    VEC_EACH(block, parent->blocks)
        get_block(guest, (*block)->address)->length = (*block)->length;
    VEC_EACH(thread, parent->threads) {
        if (thread->tid != forker)
            continue;
        Thread copy = {thread->number, thread->record, child, .sp = thread->sp};
        VEC_EACH(interruption, thread->interruptions)
            VEC_PUSH(copy.interruptions, *interruption);
        VEC_PUSH(guest->threads, copy);
    }
    trace_listing_note_fork(child, forker);
    return guest;
}

static void complete_pending(Thread *thread)
{
    VEC_EACH(site, thread->pending) {
        count_instruction(*site, thread->previous, thread->tid, thread->sp);
        thread->previous = *site;
    }
    thread->pending.count = 0;
}

/* For a thread that may not have got past its pending block. */
static void forget_if_stopped(Guest *guest, Thread *thread)
{
    VEC_EACH(address, guest->stopped) {
        if (thread->pending.count && *address == thread->pc) {
            *address = guest->stopped.at[--guest->stopped.count];
            thread->pending.count = 0;
        }
    }
}

static Thread *thread_numbered(const Guest *guest, const LogLine *line)
{
    VEC_EACH(thread, guest->threads)
        if (thread->number == line->thread)
            return thread;
    fail("its thread is unknown", line->address);
}

/* The one whose record starts closest below the registers. */
static Thread *thread_with_registers(const Guest *guest, uint64_t registers)
{
    Thread *best = NULL;
    VEC_EACH(thread, guest->threads)
        if (thread->record <= registers && (!best || thread->record >= best->record))
            best = thread;
    if (!best || (!best->record && guest->threads.count > 1))
        fail("this QEMU does not say which thread has a signal", registers);
    return best;
}

/* QEMU backs up to restart a system call. It also does to repeat an atomic access with all other
 * threads stopped, and then compiles that differently. */
static void forget_if_repeated(Thread *thread, const LogLine *line)
{
    const uint32_t count = thread->pending.count;
    if (!count || line->address != thread->pc + (uint64_t)(count - 1) * INSTRUCTION_SIZE)
        return;
    const InstructionKind kind = VEC_LAST(thread->pending)->kind;
    if (kind == KIND_SYSCALL || (kind == KIND_ACCESS && line->number != thread->compile_flags))
        thread->pending.count--;
}

static void start_block(Guest *guest, const LogLine *line)
{
    Thread *thread = thread_numbered(guest, line);
    const bool by_blocks = guest->emulation->by_blocks;
    if (by_blocks && line->number & BLOCK_LIMIT_MASK)
        fail("a block was cut short; run without --blocks", line->address);
    if (line->address == thread->pc)
        forget_if_stopped(guest, thread);
    forget_if_repeated(thread, line);
    complete_pending(thread);

    const uint32_t length = by_blocks ? get_block(guest, line->address)->length : 1;
    if (!length)
        fail("this QEMU does not list its blocks; run without --blocks", line->address);
    for (uint64_t i = 0; i < length; i++) {
        Site *site = space_site(guest->space, guest->pid,
                                guest->base + line->address + i * INSTRUCTION_SIZE);
        if (!site)
            fail("its code is no longer mapped", line->address);
        VEC_PUSH(thread->pending, site);
    }
    thread->pc = line->address;
    thread->compile_flags = line->number;
    thread->awaits_sp = true;
}

/* An undefined instruction or a trap ends its block. A bad address is that of a load or store, or
 * else of the instruction that was to come next. */
static void after_fault(Thread *thread, uint32_t signal)
{
    const bool is_bad_address = signal == SIGSEGV || signal == SIGBUS;
    VEC_EACH(site, thread->pending)
        if (is_bad_address && (*site)->kind == KIND_ACCESS && thread->pending.count > 1)
            fail("a memory fault struck somewhere in this block; run without --blocks", thread->pc);
    if (thread->pending.count) {
        const InstructionKind kind = VEC_LAST(thread->pending)->kind;
        if (is_bad_address ? kind == KIND_ACCESS : kind != KIND_SYSCALL)
            thread->pending.count--;
    }
    complete_pending(thread);
}

static Interruption *interruption_at(const Thread *thread, uint64_t frame)
{
    VEC_EACH(interruption, thread->interruptions)
        if (interruption->frame == frame)
            return interruption;
    return NULL;
}

static void enter_handler(Guest *guest, Thread *thread, uint64_t frame)
{
    forget_if_stopped(guest, thread);
    complete_pending(thread);
    /* A handler that left by longjmp has an entry still. */
    Interruption *stale = interruption_at(thread, frame);
    if (stale)
        stale->previous = thread->previous;
    else
        VEC_PUSH(thread->interruptions, (Interruption){frame, thread->previous});
    thread->previous = NULL;
    trace_listing_note_handler(thread->tid);
}

/* A loop that starts its function goes on, and that is no new call. */
static void leave_handler(Thread *thread, uint64_t frame)
{
    complete_pending(thread);
    Interruption *interruption = interruption_at(thread, frame);
    if (interruption) {
        thread->previous = interruption->previous;
        *interruption = thread->interruptions.at[--thread->interruptions.count];
    }
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a < b ? b - a : a - b;
}

/* Registers name no thread. Of those at one instruction, they go to the one with that stack. */
static void note_stack_pointer(Guest *guest, uint64_t sp)
{
    Thread *best = NULL;
    VEC_EACH(thread, guest->threads)
        if (thread->awaits_sp && thread->pc == guest->dumped_pc &&
            (!best || distance(thread->sp, sp) < distance(best->sp, sp)))
            best = thread;
    if (best) {
        best->sp = sp;
        best->awaits_sp = false;
    }
}

static void end_thread(Guest *guest, Thread *thread)
{
    forget_if_stopped(guest, thread);
    complete_pending(thread);
    free((void *)thread->pending.at);
    free(thread->interruptions.at);
    const Thread *end = guest->threads.at + --guest->threads.count;
    memmove(thread, thread + 1, (size_t)(end - thread) * sizeof *thread);
}

static void start_thread(Guest *guest, uint64_t number)
{
    /* The first is reset twice. A later one may take the number of one that has ended. */
    VEC_EACH(thread, guest->threads)
        if (thread->number == number)
            end_thread(guest, thread);
    const pid_t tid = guest->threads.count ? 0 : guest->pid;
    VEC_PUSH(guest->threads, (Thread){number, .tid = tid});
}

void guest_follow(Guest *guest, const LogLine *line)
{
    switch (line->kind) {
    case LINE_BASE:
        guest->base = line->address;
        break;
    case LINE_BLOCK:
        start_block(guest, line);
        break;
    case LINE_STOPPED:
        VEC_PUSH(guest->stopped, line->address);
        break;
    case LINE_TRANSLATING:
        guest->listing = NULL;
        break;
    case LINE_LISTED:
        guest->listing = guest->listing ? guest->listing : get_block(guest, line->address);
        guest->listing->length =
            (uint32_t)((line->address - guest->listing->address) / INSTRUCTION_SIZE + 1);
        break;
    case LINE_PC:
        guest->dumped_pc = line->address;
        break;
    case LINE_SP:
        note_stack_pointer(guest, line->address);
        break;
    case LINE_NEW_THREAD:
        start_thread(guest, line->thread);
        break;
    case LINE_RECORD:
        if (guest->threads.count)
            VEC_LAST(guest->threads).record = line->thread;
        break;
    case LINE_THREAD_END:
        VEC_EACH(thread, guest->threads)
            if (thread->record == line->thread)
                end_thread(guest, thread);
        break;
    case LINE_FAULT:
        after_fault(thread_with_registers(guest, line->thread), line->number);
        break;
    case LINE_HANDLER:
        enter_handler(guest, thread_with_registers(guest, line->thread), line->address);
        break;
    case LINE_SIGRETURN:
        leave_handler(thread_with_registers(guest, line->thread), line->address);
        break;
    case LINE_OTHER:
        break;
    }
}

void guest_name_thread(Guest *guest, pid_t tid)
{
    if (guest->threads.count && !VEC_LAST(guest->threads).tid)
        VEC_LAST(guest->threads).tid = tid;
}

void guest_read_mappings(Guest *guest, pid_t tid)
{
    space_read_mappings(guest->space, tid);
}

void guest_close(Guest *guest)
{
    while (guest->threads.count)
        end_thread(guest, guest->threads.at);
    VEC_EACH(block, guest->blocks)
        free(*block);
    free((void *)guest->blocks.at);
    names_free(&guest->block_index);
    free(guest->threads.at);
    free(guest->stopped.at);
    space_release(guest->space);
    free(guest);
}
