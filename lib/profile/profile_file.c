#include "profile/profile_file.h"

bool profile_file_refuse(struct profile_file *file, const char *words, enum remedy remedy,
                         struct error *error) {
    struct str start;
    if (!source_view_window(&file->source, 0, &start, error))
        return false;
    const char *what = describe_unknown_format(start);
    error_set_damage(error, "offset", 0, "%s%s%s", words, what ? ": it is " : "", what ? what : "");
    error->remedy = what ? REMEDY_NONE : remedy;
    return false;
}

bool profile_file_check_end(struct profile_file *file, uint64_t end, struct error *error) {
    if (end >= file->source.size)
        return true;
    struct str rest;
    if (!source_view_window(&file->source, end, &rest, error))
        return false;
    return !(is_packed(rest) || format_opens_profile(file->detect(rest), rest, false)) ||
           fail_at_offset(error, end,
                          "a second profile follows the first, but this format cannot be joined: "
                          "give each as an input");
}
