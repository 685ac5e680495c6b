// Sets the C library's allocator up for a short run through tens of megabytes.
#pragma once

// Call it before any thread starts.
void heap_prepare(void);
