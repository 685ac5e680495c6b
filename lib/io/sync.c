#include "io/sync.h"

#include "base/strset.h"
#include "io/paths.h"
#include "os/os.h"

#include <errno.h>

bool sync_directory_of(const char *path) {
    char parent[OS_PATH_SIZE];
    return os_path_parent(path, parent) && os_sync_directory(parent);
}

bool sync_directories_of(const char *const *paths, size_t count, struct error *error) {
    struct strset synced = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t known = synced.strings.count;
        ok = strset_add(&synced, path_directory(paths[i]), NULL) || fail_memory(error);
        if (ok && synced.strings.count > known && !sync_directory_of(paths[i]))
            ok = errno == ENOENT || errno == EACCES || fail_system(error, errno, paths[i]);
    }
    strset_free(&synced);
    return ok;
}
