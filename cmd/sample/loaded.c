#include "sample/loaded.h"

#include "base/escape.h"
#include "ui/messages.h"

void loaded_samples_init(struct loaded_samples *loaded, struct pool *pool) {
    *loaded = (struct loaded_samples){.profile = {&loaded->names, .pool = pool}};
    name_pool_init(&loaded->names);
}

void loaded_samples_deinit(struct loaded_samples *loaded) {
    vec_free(&loaded->summary.rows);
    sample_profile_free(&loaded->profile);
    name_pool_deinit(&loaded->names);
}

bool loaded_samples_read(struct loaded_samples *loaded, const char *path, struct profile_file *file,
                         const struct discriminator_options *options, struct error *error) {
    if (!file->source.size)
        return fail(error, ERROR_DAMAGED, SAMPLE_UNRECOGNIZED ": the file is empty");
    if (!sample_profile_load(&loaded->profile, file, options, &loaded->summary, error))
        return false;
    if (loaded->profile.traits & TRAIT_MISSING_SPACE)
        say_warning("%s: " MISSING_SPACE_WARNING, path);
    return true;
}

void put_sample_name(struct buffer *out, const struct sample_name *name) {
    struct buffer scratch = {0};
    buffer_put_escaped(out, name->frame_count ? name_spell(name, &scratch) : name->text);
    out->failed |= scratch.failed;
    buffer_free(&scratch);
}

void put_padding(struct buffer *out, size_t line_start, size_t column) {
    size_t width = out->size - line_start;
    buffer_put_repeated(out, ' ', width < column ? column - width : 1);
}
