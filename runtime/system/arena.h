/* Memory that is mapped, since the heap is the program's. */
#ifndef ICC_RUNTIME_ARENA_H
#define ICC_RUNTIME_ARENA_H

#include <stddef.h>

/* Zeroed pages, or NULL. */
void *map_pages(size_t size);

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
