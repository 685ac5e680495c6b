// Within lib/os: where a new thread runs.
#pragma once

#include <pthread.h>

// Sees to it that a thread which the caller has just started does not wait for the caller's
// processor.
void os_place_thread(pthread_t thread);
