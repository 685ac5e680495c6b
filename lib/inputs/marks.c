#include "inputs/marks.h"

#include "base/buffer.h"
#include "os/os.h"

#include <inttypes.h>
#include <stdio.h>

#define MARK_START "merging-"
#define SPARE_START "unmerged-"
#define HEX_DIGITS "0123456789abcdef"

bool mark_make(struct mark *mark) {
    uint64_t random;
    if (!os_random(&random, sizeof random))
        return false;
    snprintf(mark->text, sizeof mark->text, MARK_START "%012" PRIx64, random >> 16);
    return true;
}

bool mark_parse(struct mark *mark, struct str text) {
    if (text.size != sizeof mark->text - 1 || !str_starts_with(text, STR(MARK_START)))
        return false;
    memcpy(mark->text, text.data, text.size);
    mark->text[text.size] = '\0';
    return !mark->text[strlen(MARK_START) + strspn(mark->text + strlen(MARK_START), HEX_DIGITS)];
}

// The part of the file's name between two dots that `fits`; empty, and at the end, if none does.
static struct str find_tag(const char *path, bool (*fits)(struct str, const void *),
                           const void *argument) {
    for (const char *dot = os_path_name(path); (dot = strchr(dot, '.')); dot++) {
        struct str tag = {dot + 1, strcspn(dot + 1, ".")};
        if (fits(tag, argument))
            return tag;
    }
    return (struct str){path + strlen(path), 0};
}

static bool is_mark(struct str tag, const void *wanted) {
    struct mark mark;
    return mark_parse(&mark, tag) && (!wanted || memcmp(&mark, wanted, sizeof mark) == 0);
}

static bool is_spare(struct str tag, const void *unused) {
    (void)unused;
    size_t start = strlen(SPARE_START);
    return tag.size > start && str_starts_with(tag, STR(SPARE_START)) &&
           strspn(tag.data + start, "0123456789") == tag.size - start;
}

// Gives the path with `old`, which is its tag or an empty place in it, replaced.
static char *replace_tag(const char *path, struct str old, const char *tag) {
    struct buffer result = {0};
    buffer_put(&result, (struct str){path, (size_t)(old.data - path) - (old.size > 0)});
    buffer_put_text(&result, *tag ? "." : "");
    buffer_put_text(&result, tag);
    buffer_put(&result, (struct str){old.data + old.size, strlen(old.data + old.size) + 1});
    if (result.failed)
        buffer_free(&result);
    return result.data;
}

// Before every extension, so that *.profraw.gz matches too.
static struct str place_for_tag(const char *path) {
    const char *name = os_path_name(path), *extension = *name ? strstr(name + 1, ".prof") : NULL;
    extension = extension ? extension : strrchr(name, '.');
    return (struct str){extension && extension > name ? extension : name + strlen(name), 0};
}

bool path_has_mark(const char *path, const struct mark *mark) {
    return find_tag(path, is_mark, mark).size;
}

char *path_with_mark(const char *path, const struct mark *mark) {
    return replace_tag(path, place_for_tag(path), mark->text);
}

char *path_without_mark(const char *path, const struct mark *mark) {
    return replace_tag(path, find_tag(path, is_mark, mark), "");
}

bool path_is_spare(const char *path) {
    return find_tag(path, is_spare, NULL).size;
}

char *path_of_spare(const char *path, unsigned number) {
    char tag[sizeof SPARE_START + MAX_DECIMAL_SIZE];
    snprintf(tag, sizeof tag, SPARE_START "%u", number);
    struct str old = find_tag(path, is_spare, NULL);
    return replace_tag(path, old.size ? old : place_for_tag(path), tag);
}

char *path_without_spare(const char *path) {
    return replace_tag(path, find_tag(path, is_spare, NULL), "");
}
