#include "merge/readahead.h"

#include "os/os.h"

// A large file is left to the kernel's own read-ahead, which uses larger and cheaper pages.
enum { LARGEST_FILE = 2 << 20, MOST_FILES = 64 };

// A failure only loses the head start: reading the file reports it.
static void request(const struct input *input) {
    int fd = os_open(input_location(input), OS_READ);
    if (fd < 0)
        return;
    os_prefetch(fd, input->size);
    os_close(fd);
}

void readahead_chunk(struct readahead *readahead, const struct input *inputs, size_t count) {
    uint64_t disk_reads;
    if (!os_thread_disk_reads(&disk_reads))
        return;
    bool is_cold = readahead->has_looked && disk_reads > readahead->disk_reads;
    *readahead = (struct readahead){disk_reads, true};
    for (size_t i = 0; is_cold && i < MIN(count, MOST_FILES); i++)
        if (inputs[i].is_regular_file && inputs[i].status == INPUT_UNREAD &&
            inputs[i].size <= LARGEST_FILE)
            request(&inputs[i]);
}
