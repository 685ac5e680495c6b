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

// Appends a name or context as it may be displayed.
void put_sample_name(struct buffer *out, const struct sample_name *name);
// Appends spaces, at least one, up to a column of the line that starts at offset `line_start`.
void put_padding(struct buffer *out, size_t line_start, size_t column);
