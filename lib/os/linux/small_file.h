// Reads the short texts of /proc and /sys.
#pragma once

#include "os/os.h"

// Gives `room`, with as much of the file as fits and a NUL. It is empty if that cannot be read.
static inline char *read_small_file(const char *path, char *room, size_t size) {
    int fd = os_open(path, OS_READ);
    ptrdiff_t got = fd < 0 ? 0 : os_read(fd, room, size - 1);
    if (fd >= 0)
        os_close(fd);
    room[got > 0 ? got : 0] = '\0';
    return room;
}
