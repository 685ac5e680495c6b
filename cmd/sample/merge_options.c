#include "sample/merge_options.h"

const struct option SAMPLE_OPTIONS[] = {{0}};

bool sample_configure(struct sample_settings *settings, struct merge_options *options,
                      struct error *error) {
    (void)settings, (void)options, (void)error;
    return true;
}

bool sample_supplement(const struct sample_settings *settings, struct merger *merger,
                       struct error *error) {
    (void)settings, (void)merger, (void)error;
    return true;
}

void sample_settings_free(struct sample_settings *settings) {
    (void)settings;
}
