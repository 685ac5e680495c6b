// Reads and writes that fail only for the moment.
#pragma once

#include <errno.h>
#include <poll.h>
#include <stdbool.h>

// After a failed read (POLLIN) or write (POLLOUT): whether to try again. A descriptor that was
// inherited may be non-blocking, and then this waits for it.
static inline bool retry_is_due(int fd, short event) {
    if (errno == EAGAIN && poll(&(struct pollfd){fd, .events = event}, 1, -1) > 0)
        return true;
    return errno == EINTR;
}
