#include "ui/progress.h"

#include "base/clock.h"
#include "os/os.h"
#include "ui/terminal.h"

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

enum {
    TICK_NANOSECONDS = 100000000,
    TICKS_BEFORE_SHOWING = 10,
    NARROWEST_BAR = 8,
    WIDEST_BAR = 30
};

static void put_size(struct buffer *out, double bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (bytes /= 1024; bytes >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    buffer_printf(out, "%.1f %s", bytes, units[unit]);
}

static void put_figures(const struct progress *progress, double done, double fraction,
                        struct buffer *out) {
    double elapsed = clock_seconds() - progress->start;
    buffer_printf(out, "%zu/%zu files  ", (size_t)progress->files_done, progress->files);
    put_size(out, done);
    buffer_put_char(out, '/');
    put_size(out, (double)progress->bytes);
    buffer_put_text(out, "  ");
    put_size(out, done / elapsed);
    buffer_put_text(out, "/s  ");
    unsigned long left =
        fraction > 0 ? (unsigned long)MIN(elapsed * (1 - fraction) / fraction + 0.99, 359999) : 0;
    if (fraction > 0)
        buffer_printf(out, "%lu:%02lu left", left / 60, left % 60);
    else
        buffer_put_text(out, "-:-- left");
}

static void paint(const struct progress *progress) {
    double done = 1024 * (double)progress->kibibytes_done;
    double fraction = MIN(done / (double)MAX(progress->bytes, 1), 1);
    struct buffer figures = {0}, line = {0};
    put_figures(progress, done, fraction, &figures);
    // A line that wrapped could not be erased.
    size_t columns = terminal_size(OS_STANDARD_ERROR).columns - 1;
    figures.size = MIN(figures.size, columns);
    size_t room = columns - figures.size;
    buffer_put_text(&line, ERASE_LINE);
    if (room >= NARROWEST_BAR + 3) {
        buffer_put_char(&line, '[');
        terminal_put_bar(&line, fraction, (unsigned)MIN(room - 3, WIDEST_BAR),
                         terminal_wants_colour(OS_STANDARD_ERROR));
        buffer_put_text(&line, "] ");
    }
    buffer_put(&line, buffer_str(&figures));
    if (!line.failed)
        fwrite(line.data, 1, line.size, stderr);
    buffer_free(&figures);
    buffer_free(&line);
}

static void *keep_painting(void *argument) {
    struct progress *progress = argument;
    bool has_painted = false;
    pthread_mutex_lock(&progress->lock);
    for (unsigned ticks = 0; !progress->should_stop; ticks++) {
        // A job in the background must not write over its shell's prompt.
        if (ticks >= TICKS_BEFORE_SHOWING && !os_is_in_background(OS_STANDARD_ERROR)) {
            paint(progress);
            has_painted = true;
        }
        struct timespec deadline;
        timespec_get(&deadline, TIME_UTC);
        deadline.tv_nsec += TICK_NANOSECONDS;
        deadline.tv_sec += deadline.tv_nsec / 1000000000;
        deadline.tv_nsec %= 1000000000;
        pthread_cond_timedwait(&progress->stop_requested, &progress->lock, &deadline);
    }
    pthread_mutex_unlock(&progress->lock);
    if (has_painted)
        fputs(ERASE_LINE, stderr);
    return NULL;
}

static size_t kibibytes(const struct input *input) {
    return (size_t)((input->size + 1023) / 1024);
}

void progress_start(struct progress *progress, const struct input *inputs, size_t count) {
    if (!terminal_is_capable(OS_STANDARD_ERROR))
        return;
    for (const struct input *input = inputs; input < inputs + count; input++) {
        progress->files += input->status == INPUT_UNREAD;
        progress->bytes += input->status == INPUT_UNREAD ? 1024 * (uint64_t)kibibytes(input) : 0;
    }
    progress->start = clock_seconds();
    progress->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    progress->stop_requested = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    progress->is_running = pthread_create(&progress->painter, NULL, keep_painting, progress) == 0;
}

void progress_advance(void *argument, const struct input *input) {
    struct progress *progress = argument;
    if (progress->is_running) {
        progress->files_done++;
        progress->kibibytes_done += kibibytes(input);
    }
}

void progress_stop(struct progress *progress) {
    if (!progress->is_running)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->should_stop = true;
    pthread_cond_signal(&progress->stop_requested);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->painter, NULL);
    progress->is_running = false;
}
