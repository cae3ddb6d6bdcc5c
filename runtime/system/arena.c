#include "runtime/system/arena.h"

#include "runtime/system/kernel.h"

#include <sys/mman.h>

void *map_pages(size_t size)
{
    const long address = KERNEL(mmap, 0, size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return address < 0 ? NULL : (void *)address;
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
