// Both weak_*.c files define this. The linker keeps one body, but a profile record of each.
#pragma once

__attribute__((weak)) int fallback(int value) {
    return value % 3 ? value : 0;
}

int other(int value);
