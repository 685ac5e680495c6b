#include "formats/families.h"

#include "profile/foreign.h"

enum { TELLING_START = 512 };

#define DECLARE(row, name) extern const struct family name##_family;
FAMILY_TABLE(DECLARE)

#define ADDRESS(row, name) &name##_family,
const struct family *const FAMILIES[FAMILY_COUNT] = {FAMILY_TABLE(ADDRESS)};

enum family_row family_for(const struct family *only, const struct format *format) {
    const struct family *wanted = only ? only : format ? format->family : NULL;
    enum family_row row = FAMILY_COUNT - 1;
    while (row && FAMILIES[row] != wanted)
        row--;
    return row;
}

static const struct format *find_by_magic(struct str start) {
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        for (const struct format *const *format = FAMILIES[row]->formats; *format; format++)
            if (format_has_magic(*format, start))
                return *format;
    return NULL;
}

static const struct format *find_best_fit(struct str start) {
    const struct format *best = NULL;
    enum text_fit best_fit = FIT_NONE;
    for (enum family_row row = 0; row < FAMILY_COUNT; row++) {
        for (const struct format *const *format = FAMILIES[row]->formats; *format; format++) {
            enum text_fit fit = (*format)->fit_text ? (*format)->fit_text(start) : FIT_NONE;
            best = fit > best_fit ? *format : best;
            best_fit = MAX(best_fit, fit);
        }
    }
    return best_fit == FIT_UNLESS_FOREIGN && foreign_text(start) ? NULL : best;
}

const struct format *format_detect(struct str start) {
    const struct format *format = start.size ? find_by_magic(start) : &FORMAT_EMPTY;
    return format || !starts_like_text(start) || foreign_binary(start) ? format
                                                                       : find_best_fit(start);
}

static bool check_start(struct str start, const char *subject, struct error *error) {
    if (start.size < TELLING_START || format_opens_profile(format_detect(start), start, true))
        return true;
    const char *what = describe_unknown_format(start);
    return fail_at_offset(error, 0, "%s is not a profile%s%s", subject, what ? ": it is " : "",
                          what ? what : "");
}

static bool tell_format(struct profile_file *file, struct error *error) {
    struct str start;
    if (!source_view_window(&file->source, 0, &start, error))
        return false;
    file->detect = format_detect;
    file->format = format_detect(start);
    return true;
}

bool profile_file_open(struct profile_file *file, const char *path, uint64_t size_hint,
                       struct error *error) {
    file->format = NULL;
    return source_open(&file->source, path, size_hint, check_start, error) &&
           tell_format(file, error);
}

bool profile_file_open_memory(struct profile_file *file, struct str bytes, struct error *error) {
    file->format = NULL;
    source_open_memory(&file->source, bytes);
    return source_unpack(&file->source, check_start, error) && tell_format(file, error);
}
