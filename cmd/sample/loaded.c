#include "sample/loaded.h"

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
