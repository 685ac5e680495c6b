// The argument is the number of rounds, each of which calls the weak function twice.
#include "weak.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    int value = 0;
    for (int round = 0; round < rounds; round++)
        value |= fallback(round) + other(round);
    return value < 0;
}
