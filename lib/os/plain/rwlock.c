// POSIX leaves it open whether readers or writers go first.
#include "os/os.h"

void os_rwlock_init(pthread_rwlock_t *lock) {
    pthread_rwlock_init(lock, NULL);
}
