#include "merge/journal.h"

#include "base/output.h"
#include "base/paths.h"
#include "base/source.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define JOURNAL_MAGIC "profmerge journal 1"

// Without the device number, which may change at a reboot.
struct file_identity file_identity(const struct stat *status) {
    struct file_identity identity = {0};
    snprintf(identity.text, sizeof identity.text, "%ju %jd %jd.%09ld", (uintmax_t)status->st_ino,
             (intmax_t)status->st_size, (intmax_t)status->st_mtim.tv_sec,
             (long)status->st_mtim.tv_nsec);
    return identity;
}

static bool refuse(const char *path, struct error *error) {
    return fail(error, ERROR_DAMAGED,
                "%s: this journal of an interrupted merge is damaged or from a later profmerge",
                path);
}

static bool parse(struct journal *journal, struct str rest, const char *path, struct error *error) {
    bool is_whole = rest.size && !rest.data[rest.size - 1];
    struct str magic = text_split(&rest, '\0'), mark = text_split(&rest, '\0');
    struct str output = text_split(&rest, '\0');
    if (!is_whole || !str_equal(magic, STR(JOURNAL_MAGIC)) || !mark.size ||
        output.size >= sizeof journal->output.text)
        return refuse(path, error);
    memcpy(journal->output.text, output.data, output.size);
    journal->mark = arena_copy(&journal->text, mark);
    bool ok = journal->mark;
    while (ok && rest.size) {
        if (rest.data[0] != '/')
            return refuse(path, error);
        const char *input = arena_copy(&journal->text, text_split(&rest, '\0'));
        ok = input && vec_push(&journal->paths, input);
    }
    return ok || fail_memory(error);
}

bool journal_read(struct journal *journal, const char *target, struct error *error) {
    char *path = path_of_companion(target, "journal");
    if (!path)
        return fail_memory(error);
    output_sweep(path);
    struct buffer contents = {0};
    bool ok = (access(path, F_OK) != 0 && errno == ENOENT) ||
              (file_read_all(path, MAX_LIST_MIB, &contents, error) &&
               parse(journal, buffer_str(&contents), path, error));
    buffer_free(&contents);
    free(path);
    return ok;
}

static void put_field(struct buffer *out, const char *field) {
    buffer_put(out, (struct str){field, strlen(field) + 1});
}

bool journal_write(const struct journal *journal, const char *target, struct error *error) {
    char *path = path_of_companion(target, "journal");
    struct output output;
    if (!(path || fail_memory(error)) || !output_open(&output, path, error)) {
        free(path);
        return false;
    }
    struct buffer contents = {0};
    put_field(&contents, JOURNAL_MAGIC);
    put_field(&contents, journal->mark);
    put_field(&contents, journal->output.text);
    VEC_FOR (input, &journal->paths)
        put_field(&contents, *input);
    output.durable = true;
    bool ok = output_flush(&output, &contents, error) && output_commit(&output, error);
    output_close(&output);
    buffer_free(&contents);
    free(path);
    return ok;
}

bool journal_remove(const char *target, struct error *error) {
    char *path = path_of_companion(target, "journal");
    bool ok = (path && (unlink(path) == 0 || errno == ENOENT)) || fail_system(error, errno, path);
    free(path);
    return ok;
}

void journal_free(struct journal *journal) {
    vec_free(&journal->paths);
    arena_free(&journal->text);
    *journal = (struct journal){0};
}

bool journal_is_committed(const struct journal *journal, const char *target) {
    struct stat status;
    return stat(target, &status) == 0 &&
           strcmp(file_identity(&status).text, journal->output.text) == 0;
}

char *journal_claimed_path(struct journal *journal, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    // Before every extension, so that *.profraw.gz matches too.
    const char *extension = *name ? strstr(name + 1, ".prof") : NULL;
    extension = extension ? extension : strrchr(name, '.');
    size_t stem = extension && extension > name ? (size_t)(extension - path) : strlen(path);
    size_t size = strlen(path) + strlen(journal->mark) + 2;
    char *claimed = arena_allocate(&journal->text, size);
    if (claimed)
        snprintf(claimed, size, "%.*s.%s%s", (int)stem, path, journal->mark, path + stem);
    return claimed;
}
