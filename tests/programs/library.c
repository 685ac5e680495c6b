#include "library.h"

int library_public(int value) {
    return value + 1;
}

static int library_private(int value) {
    return value + 2;
}

step *library_private_step(void) {
    return library_private;
}

int library_apply(step *callback, int value) {
    return callback(value);
}
