// A sample profile that a command has read by itself, to show or to compare.
#pragma once

#include "formats/sample/profile.h"

// It points into itself, so it cannot be moved.
struct loaded_samples {
    struct name_pool names;
    struct sample_profile profile;
    struct sample_summary summary;
};

void loaded_samples_init(struct loaded_samples *loaded, struct pool *pool);
void loaded_samples_deinit(struct loaded_samples *loaded);
// `path` is for warnings. Errors do not name the file.
bool loaded_samples_read(struct loaded_samples *loaded, const char *path, struct profile_file *file,
                         const struct discriminator_options *options, struct error *error);
