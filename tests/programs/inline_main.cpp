// The argument is the number of rounds.
#include "inline.hpp"

#include <stdlib.h>

int main(int, char **argv) {
    auto twice = [](int value) { return value % 2 ? 2 * value : 0; };
    int total = 0;
    for (int round = 0; round < atoi(argv[1]); round++)
        total += shapes::Square<int>().area(clamp(round)) + other(twice(round));
    return total < 0;
}
