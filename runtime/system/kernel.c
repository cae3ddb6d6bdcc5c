#include "runtime/system/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/uio.h>
#include <time.h>

SignalSet set_signal_mask(SignalSet mask)
{
    SignalSet old = 0;
    KERNEL(rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
    return old;
}

SignalSet block_signals(void)
{
    return set_signal_mask(~(SignalSet)0);
}

int process_id(void)
{
    return (int)KERNEL(getpid, 0);
}

int thread_id(void)
{
    return (int)KERNEL(gettid, 0);
}

int64_t nanoseconds(int clock)
{
    struct timespec time = {0};
    KERNEL(clock_gettime, clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

void pause_briefly(void)
{
    const struct timespec time = {.tv_nsec = MILLISECOND / 20};
    KERNEL(nanosleep, &time);
}

void wait_while_equal(const _Atomic uint32_t *word, uint32_t value)
{
    while (*word == value)
        KERNEL(futex, word, FUTEX_WAIT_PRIVATE, value);
}

void wake(const _Atomic uint32_t *word, int thread_count)
{
    KERNEL(futex, word, FUTEX_WAKE_PRIVATE, thread_count);
}

static long read_own_memory(void *copy, uintptr_t address, size_t size)
{
    const long file = KERNEL(openat, AT_FDCWD, "/proc/thread-self/mem", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return file;
    const long copied = KERNEL(pread64, file, copy, size, address);
    KERNEL(close, file);
    return copied;
}

size_t peek(void *copy, uintptr_t address, size_t size)
{
    const struct iovec to = {copy, size}, from = {(void *)address, size};
    long copied = KERNEL(process_vm_readv, thread_id(), &to, 1, &from, 1, 0);
    if (copied == -ENOSYS || copied == -EPERM) /* under an emulator, or in a container */
        copied = read_own_memory(copy, address, size);
    return copied < 0 ? 0 : (size_t)copied;
}

size_t read_file(const char *path, char *text, size_t capacity)
{
    size_t size = 0;
    const long file = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        for (long got; (got = KERNEL(read, file, text + size, capacity - 1 - size)) > 0;)
            size += (size_t)got;
        KERNEL(close, file);
    }
    text[size] = '\0';
    return size;
}

enum {
    LOCK_HELD = 1,
    LOCK_AWAITED
};

void take_lock(Lock *lock)
{
    uint32_t free = 0;
    if (!atomic_compare_exchange_strong(lock, &free, LOCK_HELD))
        while (atomic_exchange(lock, LOCK_AWAITED))
            wait_while_equal(lock, LOCK_AWAITED);
}

void drop_lock(Lock *lock)
{
    if (atomic_exchange(lock, 0) == LOCK_AWAITED)
        wake(lock, 1);
}

bool is_readable(const void *word)
{
    /* This compares the word, and then wakes and moves no thread. */
    uint32_t other = 0;
    return KERNEL(futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &other, 0) != -EFAULT;
}

bool is_own_memory(uintptr_t address)
{
    /* This reads an action, and then finds that there is no such signal. */
    return KERNEL(rt_sigaction, 0, address & -(uintptr_t)SMALLEST_PAGE_BYTES, NULL,
                  sizeof(SignalSet)) != -EFAULT;
}

bool is_emulated(void)
{
    return is_under_valgrind() || KERNEL(process_vm_readv, 0, NULL, 0, NULL, 0, 0) == -ENOSYS;
}

SignalSet pending_signals(void)
{
    SignalSet pending = 0;
    KERNEL(rt_sigpending, &pending, sizeof pending);
    return pending;
}

long write_harmlessly(int file, const void *data, size_t size)
{
    const SignalSet ours = (signal_bit(SIGPIPE) | signal_bit(SIGXFSZ)) & ~pending_signals();
    const long written = KERNEL(write, file, data, size);
    if (written == -EPIPE || written == -EFBIG)
        KERNEL(rt_sigtimedwait, &ours, NULL, &(struct timespec){0}, sizeof ours);
    return written;
}
