#include "merge/readahead.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

// Linux cuts a longer request to the device's read-ahead size.
enum { REQUEST_BYTES = 512 << 10 };
// A large file is left to the kernel's own read-ahead, which uses larger and cheaper pages.
enum { LARGEST_FILE = 2 << 20, MOST_FILES = 64 };

// A failure only loses the head start: reading the file reports it.
static void request(const struct input *input) {
    int fd = open(input_location(input), O_RDONLY | O_CLOEXEC);
    for (uint64_t at = 0; fd >= 0 && at < input->size; at += REQUEST_BYTES)
        posix_fadvise(fd, (off_t)at, REQUEST_BYTES, POSIX_FADV_WILLNEED);
    if (fd >= 0)
        close(fd);
}

void readahead_chunk(struct readahead *readahead, const struct input *inputs, size_t count) {
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0)
        return;
    bool is_cold = readahead->has_looked && usage.ru_inblock > readahead->blocks_read;
    *readahead = (struct readahead){usage.ru_inblock, true};
    for (size_t i = 0; is_cold && i < MIN(count, MOST_FILES); i++)
        if (inputs[i].is_regular_file && inputs[i].status == INPUT_UNREAD &&
            inputs[i].size <= LARGEST_FILE)
            request(&inputs[i]);
}
