/* The runtime's own small libc. It calls nothing that the program could have replaced, leaves
 * errno alone, and is safe in a signal handler. */
#ifndef ICC_RUNTIME_SYSTEM_H
#define ICC_RUNTIME_SYSTEM_H

#include "runtime/x86_64/cpu.h"

#include <stddef.h>
#include <string.h> /* system.c defines the few functions that we use, as local symbols */
#include <sys/syscall.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* For what hook_server.c uses, which must leave no call behind. */
#define INLINE static inline __attribute__((always_inline))

/* A system call, by name, with at least one argument. A failure is a negated error number. */
#define KERNEL(name, ...) KERNEL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define KERNEL_PADDED(number, a, b, c, d, e, f, ...) \
    enter_kernel(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

enum {
    MILLISECOND = 1000 * 1000,
    SECOND = 1000 * MILLISECOND
};

typedef uint64_t SignalSet;

static inline SignalSet signal_bit(int number)
{
    return (SignalSet)1 << (number - 1);
}

/* Both return the mask that was in force. */
SignalSet set_signal_mask(SignalSet mask);
SignalSet block_signals(void);

int process_id(void);
int thread_id(void);
int64_t nanoseconds(int clock);
void pause_briefly(void);
void wait_while_equal(const _Atomic uint32_t *word, uint32_t value);
void wake(const _Atomic uint32_t *word, int thread_count);

/* Makes a system call only if another thread wants the lock too. */
typedef _Atomic uint32_t Lock;
void take_lock(Lock *lock);
void drop_lock(Lock *lock);

SignalSet pending_signals(void);

/* write(), but a closed pipe or the file size limit raises no signal. Signals must be blocked. */
long write_harmlessly(int file, const void *data, size_t size);

/* Whether an aligned word can be read without a fault. */
bool is_readable(const void *word);

/* Zeroed pages, or NULL. */
void *map_pages(size_t size);

/* Copies memory that may not be there, and returns how much was. */
size_t peek(void *copy, uintptr_t address, size_t size);

/* Reads at most capacity - 1 bytes and terminates them. An unreadable file is empty. */
size_t read_file(const char *path, char *text, size_t capacity);

/* Reads the digits at *text, in base 10 or 16, and moves past them. */
uint64_t take_number(const char **text, unsigned base);

/* What follows `prefix` in `text`, or NULL. */
const char *after_prefix(const char *text, const char *prefix);

typedef struct Chunk Chunk;
typedef struct {
    Chunk *chunks;
} Arena;

/* Lets an arena that is never released start in zeroed memory, aligned to 16. */
void seed_arena(Arena *arena, void *memory, size_t size);

/* Zeroed memory, or NULL. The caller keeps other threads away from the arena. */
void *allocate(Arena *arena, size_t size);
void *duplicate(Arena *arena, const void *data, size_t size);
void release(Arena *arena);

#endif
