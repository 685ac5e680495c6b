#include "update/journal.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/companions.h"
#include "io/output.h"
#include "io/whole_file.h"
#include "os/os.h"

#include <errno.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define JOURNAL_MAGIC "profmerge journal "

enum { NEWEST_VERSION = 2 };

static bool take_path(struct str *rest, const char **path) {
    *path = text_split(rest, '\0').data;
    return os_path_is_absolute(*path);
}

// The journal points into `rest`, which ends with a NUL.
static bool parse_head(struct journal *journal, struct str *rest) {
    struct str magic = text_split(rest, '\0');
    journal->version = str_equal(magic, STR(JOURNAL_MAGIC "1"))   ? 1
                       : str_equal(magic, STR(JOURNAL_MAGIC "2")) ? 2
                                                                  : 0;
    if (!journal->version || !mark_parse(&journal->mark, text_split(rest, '\0')) || !rest->size)
        return false;
    journal->seal = text_split(rest, '\0').data;
    return journal->version == 1 || (parse_decimal(text_split(rest, '\0'), &journal->command) &&
                                     take_path(rest, &journal->home));
}

static bool parse(struct journal *journal, struct str contents, const char *path,
                  struct error *error) {
    struct str rest = {arena_copy(&journal->text, contents), contents.size};
    if (!rest.data)
        return fail_memory(error);
    bool is_sound = rest.size && !rest.data[rest.size - 1] && parse_head(journal, &rest);
    for (const char *input; is_sound && rest.size;)
        if ((is_sound = take_path(&rest, &input)) && !vec_push(&journal->paths, input))
            return fail_memory(error);
    return is_sound ||
           fail(error, ERROR_DAMAGED,
                "%s: this journal of an interrupted merge is damaged or from a later profmerge",
                path);
}

bool journal_read(struct journal *journal, const char *target, struct error *error) {
    char *path = path_of_companion(target, JOURNAL_ROLE);
    if (!path)
        return fail_memory(error);
    output_sweep(path);
    struct buffer contents = {0};
    bool ok = (!os_exists(path) && errno == ENOENT) ||
              (file_read_all(path, UINT64_MAX, &contents, error) &&
               parse(journal, buffer_str(&contents), path, error));
    buffer_free(&contents);
    free(path);
    return ok;
}

static void put_field(struct buffer *out, const char *field) {
    buffer_put(out, (struct str){field, strlen(field) + 1});
}

bool journal_write(const struct journal *journal, const char *target, struct error *error) {
    char *path = path_of_companion(target, JOURNAL_ROLE);
    struct output output;
    if (!(path || fail_memory(error)) || !output_open(&output, path, error)) {
        free(path);
        return false;
    }
    struct buffer contents = {0};
    buffer_printf(&contents, JOURNAL_MAGIC "%d%c", NEWEST_VERSION, '\0');
    put_field(&contents, journal->mark.text);
    put_field(&contents, journal->seal);
    buffer_printf(&contents, "%" PRIu64 "%c", journal->command, '\0');
    put_field(&contents, journal->home);
    VEC_FOR (input, &journal->paths)
        put_field(&contents, *input);
    // Whatever the umask. A file system without modes lets everyone read.
    os_let_all_read(output.fd);
    output.durable = true;
    bool ok = output_flush(&output, &contents, error) && output_commit(&output, error);
    output_close(&output);
    buffer_free(&contents);
    free(path);
    return ok;
}

void journal_free(struct journal *journal) {
    vec_free(&journal->paths);
    arena_free(&journal->text);
    *journal = (struct journal){0};
}

bool digest_of_file(const char *path, struct digest *digest, struct error *error) {
    *digest = (struct digest){0};
    int fd = os_open(path, OS_READ);
    if (fd < 0)
        return errno == ENOENT || fail_system(error, errno, path);
    char piece[64 << 10];
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    ptrdiff_t got;
    while ((got = os_read(fd, piece, sizeof piece)) > 0)
        XXH3_128bits_update(&state, piece, (size_t)got);
    bool ok = got == 0 || fail_system(error, errno, path);
    os_close(fd);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    snprintf(digest->text, sizeof digest->text, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
             (uint64_t)hash.low64);
    return ok;
}
