// The program that the examples profile: finds the longest Collatz sequence below a limit.
#include <stdio.h>
#include <stdlib.h>

static unsigned count_steps(unsigned long long number) {
    unsigned steps = 0;
    for (; number != 1; steps++)
        number = number % 2 ? 3 * number + 1 : number / 2;
    return steps;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: collatz LIMIT\n", stderr);
        return 2;
    }
    unsigned long limit = strtoul(argv[1], NULL, 10), best = 1;
    unsigned most = 0;
    for (unsigned long start = 1; start < limit; start++) {
        unsigned steps = count_steps(start);
        if (steps > most) {
            most = steps;
            best = start;
        }
    }
    printf("%lu takes %u steps\n", best, most);
    return 0;
}
