#include "inputs/spares.h"

#include "inputs/marks.h"
#include "io/paths.h"
#include "os/os.h"

#include <errno.h>

static bool add(struct spares *spares, const char *neighbour, const char *name) {
    struct spare spare = {.path = path_beside(neighbour, name)};
    char *original = spare.path ? path_without_spare(spare.path) : NULL;
    bool ok = original && strset_add(&spares->originals, str_from(original), &spare.original) &&
              vec_push(&spares->all, spare);
    free(original);
    if (!ok)
        free(spare.path);
    return ok;
}

static int compare_spares(const void *a, const void *b) {
    return strcmp(((const struct spare *)a)->path, ((const struct spare *)b)->path);
}

// A directory that cannot be listed shows no spares.
static bool read_directory_of(struct spares *spares, const char *path, struct error *error) {
    char parent[OS_PATH_SIZE];
    struct os_directory *directory =
        os_path_parent(path, parent) ? os_directory_open(parent) : NULL;
    if (!directory) {
        error_set_system(error, errno, path);
        return error->kind != ERROR_RESOURCES;
    }
    size_t before = spares->all.count;
    bool ok = true;
    for (const char *name; ok && (name = os_directory_next(directory));)
        ok = !path_is_spare(name) || add(spares, path, name);
    os_directory_close(directory);
    if (spares->all.count > before)
        qsort(spares->all.items + before, spares->all.count - before, sizeof *spares->all.items,
              compare_spares);
    return ok || fail_memory(error);
}

bool spares_find(struct spares *spares, const char *path, uint32_t *original, struct error *error) {
    size_t known = spares->directories.strings.count;
    *original = NO_SPARES;
    if (!strset_add(&spares->directories, path_directory(path), NULL))
        return fail_memory(error);
    if (spares->directories.strings.count > known && !read_directory_of(spares, path, error))
        return false;
    if (!spares->all.count)
        return true;
    char *plain = path_without_spare(path);
    if (!plain)
        return fail_memory(error);
    if (!strset_find(&spares->originals, str_from(plain), original))
        *original = NO_SPARES;
    free(plain);
    return true;
}

void spares_free(struct spares *spares) {
    VEC_FOR (spare, &spares->all)
        free(spare->path);
    vec_free(&spares->all);
    strset_free(&spares->directories);
    strset_free(&spares->originals);
}
