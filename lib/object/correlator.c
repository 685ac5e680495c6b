#include "object/correlator.h"

#include "base/strset.h"
#include "os/os.h"
#include "profile/build_ids.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>

struct directory {
    const char *path;
    enum correlation correlation;
};

struct correlator {
    pthread_mutex_t lock; // guards the rest
    VEC(struct object_file *) binaries;
    size_t named; // how many of them, at the front, were given by path
    struct strset build_ids;
    VEC(const struct object_file *) by_build_id;
    VEC(struct directory) directories;
};

struct correlator *correlator_create(void) {
    struct correlator *correlator = calloc(1, sizeof *correlator);
    if (correlator)
        pthread_mutex_init(&correlator->lock, NULL);
    return correlator;
}

void correlator_destroy(struct correlator *correlator) {
    if (!correlator)
        return;
    VEC_FOR (object, &correlator->binaries) {
        object_free(*object);
        free(*object);
    }
    vec_free(&correlator->binaries);
    strset_free(&correlator->build_ids);
    vec_free(&correlator->by_build_id);
    vec_free(&correlator->directories);
    pthread_mutex_destroy(&correlator->lock);
    free(correlator);
}

static bool load(struct correlator *correlator, const char *path, enum correlation correlation,
                 struct error *error) {
    struct object_file *object = calloc(1, sizeof *object);
    if (!object || !vec_reserve(&correlator->binaries, 1) ||
        !vec_reserve(&correlator->by_build_id, 1)) {
        free(object);
        return fail_memory(error);
    }
    if (!object_load(object, path, correlation, error)) {
        object_free(object);
        free(object);
        return false;
    }
    correlator->binaries.items[correlator->binaries.count++] = object;
    if (strset_find(&correlator->build_ids, object->build_id, NULL))
        return true;
    return (strset_add(&correlator->build_ids, object->build_id, NULL) &&
            vec_push(&correlator->by_build_id, object)) ||
           fail_memory(error);
}

bool correlator_add_object(struct correlator *correlator, const char *path,
                           enum correlation correlation, struct error *error) {
    bool ok = load(correlator, path, correlation, error);
    correlator->named = correlator->binaries.count;
    return ok;
}

bool correlator_add_directory(struct correlator *correlator, const char *path,
                              enum correlation correlation, struct error *error) {
    struct directory directory = {arena_copy(&correlator->build_ids.text, str_from(path)),
                                  correlation};
    return (directory.path && vec_push(&correlator->directories, directory)) || fail_memory(error);
}

static bool search_directories(struct correlator *correlator, struct str id, struct error *error) {
    struct buffer path = {0};
    bool ok = true;
    VEC_FOR (directory, &correlator->directories) {
        buffer_clear(&path);
        buffer_printf(&path, "%s/.build-id/%02x/", directory->path, (uint8_t)id.data[0]);
        buffer_put_hex_bytes(&path, str_skip(id, 1));
        buffer_put(&path, STR(".debug\0"));
        if (path.failed || os_exists(path.data)) {
            ok = path.failed ? fail_memory(error)
                             : load(correlator, path.data, directory->correlation, error);
            break;
        }
    }
    buffer_free(&path);
    return ok;
}

static bool find_by_id(struct correlator *correlator, struct str ids,
                       const struct object_file **object, struct error *error) {
    struct str id = {0};
    for (uint32_t index; build_ids_next(&ids, &id);) {
        if (!strset_find(&correlator->build_ids, id, NULL) &&
            !search_directories(correlator, id, error))
            return false;
        if (strset_find(&correlator->build_ids, id, &index)) {
            *object = correlator->by_build_id.items[index];
            return true;
        }
    }
    struct buffer hex = {0};
    buffer_put_hex_bytes(&hex, (struct str){id.data, MIN(id.size, 64)});
    error_set(error, ERROR_UNSUPPORTED, UNABLE_TO_CORRELATE "Missing build ID: %.*s: %s",
              (int)hex.size, buffer_str(&hex).data,
              correlator->named ? "the profile is from another binary than the ones given"
                                : "no debug file directory has that binary");
    buffer_free(&hex);
    return false;
}

// Without a build id, the size of the counter section is all there is to go by.
static bool find_by_size(const struct correlator *correlator, uint64_t counter_bytes,
                         const struct object_file **object, struct error *error) {
    size_t matches = 0;
    for (size_t i = 0; i < correlator->named; i++) {
        const struct object_file *candidate = correlator->binaries.items[i];
        if (correlator->named == 1 || candidate->counters.size == counter_bytes) {
            *object = candidate;
            matches++;
        }
    }
    return matches == 1 ||
           fail(error, ERROR_UNSUPPORTED,
                UNABLE_TO_CORRELATE "the profile has no build ID to choose its binary by: link "
                                    "with --build-id, or give that one binary");
}

bool correlator_find(struct correlator *correlator, struct str build_ids, uint64_t counter_bytes,
                     const struct object_file **object, struct error *error) {
    if (!correlator)
        return fail(error, ERROR_UNSUPPORTED,
                    "the profile holds only counters and needs its binary: give --binary-file or "
                    "--debug-info (at offset 0)");
    pthread_mutex_lock(&correlator->lock);
    bool ok = build_ids.size ? find_by_id(correlator, build_ids, object, error)
                             : find_by_size(correlator, counter_bytes, object, error);
    pthread_mutex_unlock(&correlator->lock);
    return ok &&
           ((*object)->counters.size == counter_bytes ||
            fail(error, ERROR_UNSUPPORTED,
                 UNABLE_TO_CORRELATE "it has %" PRIu64 " bytes of counters but %s has %" PRIu64
                                     ", so it is from another binary",
                 counter_bytes, (*object)->path, (*object)->counters.size));
}

void object_complain(const struct object_file *object, uint64_t limit,
                     struct diagnostics *diagnostics) {
    size_t count = object->complaints.count, shown = limit && limit < count ? (size_t)limit : count;
    for (size_t i = 0; i < shown; i++)
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING, "%s", object->complaints.items[i]);
    if (shown < count)
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING, "Suppressed %zu additional warnings",
                        count - shown);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(struct object_file *const *)a)->path, (*(struct object_file *const *)b)->path);
}

static bool lacks_bitmaps(const struct object_file *object) {
    VEC_FOR (probe, &object->probes)
        if (probe->bitmap_size)
            return false;
    return object->probes.count && object->bitmaps.size;
}

void correlator_complain(struct correlator *correlator, uint64_t limit,
                         struct diagnostics *diagnostics) {
    // Those from directories were loaded in whatever order the threads asked.
    size_t found = correlator->binaries.count - correlator->named;
    if (found)
        qsort(correlator->binaries.items + correlator->named, found, sizeof(struct object_file *),
              compare_paths);
    VEC_FOR (object, &correlator->binaries) {
        object_complain(*object, limit, diagnostics);
        if (lacks_bitmaps(*object))
            diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                            "%s: debug info does not describe MC/DC bitmaps, so they are left out: "
                            "build with Clang 23 or -profile-correlate=binary to keep them",
                            (*object)->path);
    }
}
