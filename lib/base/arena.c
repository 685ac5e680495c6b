#include "base/arena.h"

#include "base/memory.h"

enum { SMALLEST_BLOCK = 16 << 10, LARGEST_BLOCK = 32 << 20, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    _Alignas(ALIGNMENT) char bytes[];
};

static bool add_block(struct arena *arena, size_t needed) {
    size_t size = MAX(needed, MIN(MAX(arena->total * 3, SMALLEST_BLOCK), LARGEST_BLOCK));
    struct arena_block *block = size < PTRDIFF_MAX ? array_allocate(1, sizeof *block + size) : NULL;
    if (!block)
        return false;
    block->older = arena->newest;
    *arena = (struct arena){block, block->bytes, size, arena->total + size};
    return true;
}

static char *take(struct arena *arena, size_t size) {
    if ((size > arena->left || !arena->next) && !add_block(arena, size))
        return NULL;
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *arena_allocate(struct arena *arena, size_t size) {
    size_t padding = -(uintptr_t)arena->next % ALIGNMENT;
    if (padding > arena->left || size > arena->left - padding)
        return add_block(arena, size) ? take(arena, size) : NULL;
    return take(arena, padding) ? take(arena, size) : NULL;
}

char *arena_copy(struct arena *arena, struct str text) {
    char *copy = take(arena, text.size + 1);
    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

bool arena_warm(struct arena *arena, size_t size) {
    char *room = take(arena, size);
    if (!room)
        return false;
    arena->next = memset(room, 0, size);
    arena->left += size;
    return true;
}

void arena_adopt(struct arena *into, struct arena *from) {
    struct arena_block **end = &from->newest;
    while (*end)
        end = &(*end)->older;
    *end = into->newest;
    into->newest = from->newest;
    *from = (struct arena){0};
}

void arena_free(struct arena *arena) {
    for (struct arena_block *block = arena->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (struct arena){0};
}
