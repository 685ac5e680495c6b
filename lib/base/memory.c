#include "base/memory.h"

#include "base/bytes.h"
#include "os/os.h"

enum { HUGE_PAGE_THRESHOLD = 3 << 20 };

// Page faults are most of the cost of filling a fresh array.
static void *prefer_huge_pages(void *memory, size_t size) {
    if (memory && size >= HUGE_PAGE_THRESHOLD)
        os_prefer_huge_pages(memory, size);
    return memory;
}

void *array_allocate(size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX)
        return NULL;
    return prefer_huge_pages(malloc(MAX(size, 1)), size);
}

void *array_allocate_zeroed(size_t count, size_t item_size) {
    return prefer_huge_pages(calloc(MAX(count, 1), item_size), count * item_size);
}

bool vec_grow(void *items, size_t *capacity, size_t count, unsigned long long extra,
              size_t item_size) {
    size_t limit = PTRDIFF_MAX / item_size;
    if (extra > limit - count)
        return false;
    size_t wanted = MAX(count + (size_t)extra, MIN(MAX(*capacity * 2, 8), limit));
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = prefer_huge_pages(realloc(memory, wanted * item_size), wanted * item_size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = wanted;
    return true;
}
