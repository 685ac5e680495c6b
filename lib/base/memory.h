// Arrays on the heap: overflow-checked, and on huge pages when large. Release them with free().
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

// Both give NULL only on failure, even for no items.
void *array_allocate(size_t count, size_t item_size);
void *array_allocate_zeroed(size_t count, size_t item_size);

// A growable array. All zeros is an empty one.
#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

// Makes room for `extra` more items. On failure the vector is unchanged.
#define vec_reserve(vec, extra)                   \
    ((vec)->capacity - (vec)->count >= (extra) || \
     vec_grow(&(vec)->items, &(vec)->capacity, (vec)->count, (extra), sizeof *(vec)->items))
#define vec_push(vec, ...) \
    (vec_reserve(vec, 1) && ((vec)->items[(vec)->count++] = (__VA_ARGS__), true))
#define vec_append(vec, from, added)                                                          \
    (!(added) || (vec_reserve(vec, added) &&                                                  \
                  (memcpy((vec)->items + (vec)->count, from, (added) * sizeof *(vec)->items), \
                   (vec)->count += (added), true)))
// Sets the count. New items are not initialised.
#define vec_resize(vec, size)                                               \
    (((size) <= (vec)->count || vec_reserve(vec, (size) - (vec)->count)) && \
     ((vec)->count = (size), true))
#define vec_sort(vec, compare) \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)
#define vec_bytes(vec) ((vec)->capacity * sizeof *(vec)->items)
#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)
#define VEC_FOR(item, vec)                               \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

// For the macros above. `items` is the address of the vector's pointer.
bool vec_grow(void *items, size_t *capacity, size_t count, unsigned long long extra,
              size_t item_size);
