/* System calls without libc. Nothing here can have been replaced by the program, touches errno, or
 * is unsafe in a signal handler. */
#ifndef ICC_RUNTIME_KERNEL_H
#define ICC_RUNTIME_KERNEL_H

#include "runtime/system/cpu.h"
#include "runtime/system/strings.h"

#include <stddef.h>
#include <sys/syscall.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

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

/* Whether the program has readable memory there, and not just an emulator that runs it. */
bool is_own_memory(uintptr_t address);

bool is_emulated(void);

/* Copies memory that may not be there, and returns how much was. */
size_t peek(void *copy, uintptr_t address, size_t size);

/* Reads at most capacity - 1 bytes and terminates them. An unreadable file is empty. */
size_t read_file(const char *path, char *text, size_t capacity);

#endif
