// Turns the entries of a manifest into inputs.
#include "base/source.h"
#include "merge/input_list.h"
#include "merge/manifest.h"

#include <errno.h>
#include <glob.h>
#include <unistd.h>

#define GLOB_CHARACTERS "*?[\\"

// For a glob, the manifest's own directory is quoted.
static void put_path(struct buffer *out, const char *manifest, const char *path, bool is_glob) {
    const char *slash = strrchr(manifest, '/'), *home = getenv("HOME");
    struct str base = {manifest, slash && path[0] != '/' ? (size_t)(slash + 1 - manifest) : 0};
    if (home && str_starts_with(str_from(path), STR("~/"))) {
        base = str_from(home);
        path++;
    } else if (!base.size && strcmp(path, "-") == 0) {
        base = STR("./");
    }
    buffer_clear(out);
    for (size_t i = 0; i < base.size; i++) {
        if (is_glob && strchr(GLOB_CHARACTERS, base.data[i]))
            buffer_put_char(out, '\\');
        buffer_put_char(out, base.data[i]);
    }
    buffer_put(out, (struct str){path, strlen(path) + 1});
}

// A directory that cannot be read may hold matches, but one that is not there holds none.
static int stops_glob(const char *path, int number) {
    (void)path;
    return number != ENOENT && number != ENOTDIR;
}

static bool add_matches(struct input_list *list, const char *pattern,
                        const struct manifest_entry *entry, struct error *error) {
    if (strstr(entry->path, "**"))
        return fail(error, ERROR_USAGE,
                    "'**' is not supported: name the directory, which is walked");
    glob_t matches = {0};
    errno = 0;
    int status = glob(pattern, 0, stops_glob, &matches);
    bool ok = status == 0;
    if (status == GLOB_NOSPACE || (!ok && errno == ENOMEM))
        (void)fail_memory(error);
    else if (!ok)
        error_set(error, ERROR_FILE,
                  status == GLOB_NOMATCH ? "'%s' matches nothing"
                                         : "'%s' leads to a directory that cannot be read",
                  entry->path);
    for (size_t i = 0; ok && i < matches.gl_pathc; i++) {
        ok = input_list_add(list, str_from(matches.gl_pathv[i]), entry->weight, error);
        if (ok)
            list->inputs.items[list->inputs.count - 1].was_matched = true;
    }
    globfree(&matches);
    return ok;
}

// A path that exists as it is written is not a glob.
static bool add_entry(struct input_list *list, const char *manifest,
                      const struct manifest_entry *entry, struct buffer *path,
                      struct error *error) {
    put_path(path, manifest, entry->path, false);
    if (path->failed)
        return fail_memory(error);
    if (access(buffer_str(path).data, F_OK) == 0)
        return input_list_add(list, str_from(buffer_str(path).data), entry->weight, error);
    if (!strpbrk(entry->path, GLOB_CHARACTERS))
        return fail_system(error, errno, path->data);
    put_path(path, manifest, entry->path, true);
    return path->failed ? fail_memory(error) : add_matches(list, path->data, entry, error);
}

static bool start_share(struct input_list *list, const char *manifest,
                        const struct manifest_entry *entry, size_t first, struct error *error) {
    struct share share = {entry->share, arena_copy(&list->paths, str_from(manifest)), entry->line};
    if (!share.manifest || !vec_push(&list->shares, share))
        return fail_memory(error);
    for (size_t i = first; i < list->inputs.count; i++)
        list->inputs.items[i].share = (uint32_t)list->shares.count;
    return true;
}

static bool add_entries(struct input_list *list, const char *name, const struct manifest *manifest,
                        struct error *error) {
    struct buffer path = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        size_t first = list->inputs.count;
        ok = add_entry(list, name, entry, &path, error) &&
             (entry->share == 0 || start_share(list, name, entry, first, error));
        if (!ok) {
            struct error cause = *error;
            error_set(error, cause.kind, "%s: line %zu: %s", name, entry->line, cause.text);
        }
    }
    buffer_free(&path);
    return ok;
}

bool input_list_add_manifest(struct input_list *list, const char *path, struct error *error) {
    struct buffer text = {0};
    struct manifest manifest = {0};
    bool ok = file_read_all(path, &text, error) &&
              manifest_parse(&manifest, buffer_str(&text), path, error) &&
              add_entries(list, path, &manifest, error);
    manifest_free(&manifest);
    buffer_free(&text);
    return ok;
}
