// The environment and the signals, which are the program's. They stand apart so that libprofmerge
// does not link them.
#include "os/os.h"

#include <signal.h>
#include <stdlib.h>

const char *os_home_directory(void) {
    return getenv("HOME");
}

void os_survive_file_size_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}

void os_survive_broken_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}
