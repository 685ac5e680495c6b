// One hot indirect call, one decision of three conditions, and a function so large that Clang's
// front end takes a digest for its hash. The argument is the number of rounds.
#include <stdio.h>
#include <stdlib.h>

static unsigned common_step(unsigned state) {
    return state * 33 + 7;
}

static unsigned rare_step(unsigned state) {
    return state / 3 + 1;
}

static unsigned (*volatile steps[])(unsigned) = {common_step, rare_step};

static int is_leap(unsigned year) {
    return (year % 4 == 0 && year % 100 != 0) || year % 400 == 0;
}

#define TRY(divisor)           \
    if (state % (divisor) < 2) \
        state = state / (divisor) + round;
#define TRY_FOUR(divisor) TRY(divisor) TRY((divisor) + 2) TRY((divisor) + 6) TRY((divisor) + 8)

__attribute__((noinline)) static unsigned large(unsigned state, unsigned round) {
    TRY_FOUR(5)
    TRY_FOUR(23)
    TRY_FOUR(41)
    TRY_FOUR(101)
    return state;
}

int main(int argc, char **argv) {
    unsigned rounds = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0, state = 1;
    for (unsigned round = 1; round <= rounds; round++)
        state = large(steps[round % 100 == 0](state), round) + is_leap(round);
    printf("%u\n", state);
    return 0;
}
