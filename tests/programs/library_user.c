// The argument is the number of rounds.
#include "library.h"

#include <stdlib.h>

static int user_step(int value) {
    return value + 3;
}

int main(int argc, char **argv) {
    step *volatile steps[] = {user_step, library_public, library_private_step()};
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    int value = 0;
    for (long round = 0; round < rounds; round++) {
        int which = (round % 2 == 0) + (round % 6 == 0);
        value = library_apply(steps[which], steps[which](value));
    }
    return value < 0;
}
