#include "runtime/system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <time.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    typedef uint64_t __attribute__((may_alias, aligned(1))) Word;
    size_t i = 0;
    for (; size - i >= sizeof(Word); i += sizeof(Word))
        *(Word *)((char *)to + i) = *(const Word *)((const char *)from + i);
    for (; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = (char)byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    for (; *left && *left == *right; left++)
        right++;
    return (unsigned char)*left - (unsigned char)*right;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

const char *after_prefix(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

uint64_t take_number(const char **text, unsigned base)
{
    for (uint64_t number = 0;; ++*text) {
        const char c = **text;
        if (c >= '0' && c <= '9')
            number = number * base + (unsigned)(c - '0');
        else if (base == 16 && c >= 'a' && c <= 'f')
            number = number * base + (unsigned)(c - 'a' + 10);
        else
            return number;
    }
}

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

void *map_pages(size_t size)
{
    const long address = KERNEL(mmap, 0, size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return address < 0 ? NULL : (void *)address;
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

struct Chunk {
    Chunk *next;
    size_t size, used;
    _Alignas(16) char data[];
};

void seed_arena(Arena *arena, void *memory, size_t size)
{
    arena->chunks = memory;
    arena->chunks->size = size - sizeof(Chunk);
}

enum {
    CHUNK_BYTES = 64 * 1024
};

void *allocate(Arena *arena, size_t size)
{
    size = (size + 15) & ~(size_t)15;
    Chunk *chunk = arena->chunks;
    if (!chunk || chunk->size - chunk->used < size) {
        const size_t capacity = size + CHUNK_BYTES;
        chunk = map_pages(sizeof *chunk + capacity);
        if (!chunk)
            return NULL;
        *chunk = (Chunk){.next = arena->chunks, .size = capacity};
        arena->chunks = chunk;
    }
    chunk->used += size;
    return chunk->data + chunk->used - size;
}

void *duplicate(Arena *arena, const void *data, size_t size)
{
    void *copy = allocate(arena, size);
    return copy ? memcpy(copy, data, size) : NULL;
}

void release(Arena *arena)
{
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        KERNEL(munmap, chunk, sizeof *chunk + chunk->size);
    }
}
