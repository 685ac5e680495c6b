// A progress bar on standard error, once the work has taken a second and only on a terminal.
#pragma once

#include "profile/input.h"

#include <pthread.h>
#include <stdatomic.h>

// All zeros is a bar that is not running.
struct progress {
    size_t files;
    uint64_t bytes;
    atomic_size_t files_done, kibibytes_done;
    double start;
    pthread_t painter;
    pthread_mutex_t lock;
    pthread_cond_t stop_requested;
    bool is_running, should_stop;
};

void progress_start(struct progress *progress, const struct input *inputs, size_t count);
// For merge_options.on_input, with the bar as its argument.
void progress_advance(void *argument, const struct input *input);
// Erases the bar.
void progress_stop(struct progress *progress);
