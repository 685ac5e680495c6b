// Indirect calls that share their targets with the C library, which no profile can name.
// The arguments are numbers of calls: to our own function, to abs and to ffs.
#include <stdlib.h>
#include <strings.h>

typedef int step(int);

int own_step(int value) {
    return value % 7 + 1;
}

static step *volatile steps[] = {own_step, abs, ffs};

// The runtime lists targets in the order in which it meets them, so there is a site for each order.
__attribute__((noinline)) int meet_own_first(const long *calls) {
    int value = 0;
    for (int which = 0; which < 3; which++)
        for (long call = 0; call < calls[which]; call++)
            value = steps[which](value);
    return value;
}

__attribute__((noinline)) int meet_own_last(const long *calls) {
    int value = 0;
    for (int which = 2; which >= 0; which--)
        for (long call = 0; call < calls[which]; call++)
            value = steps[which](value);
    return value;
}

int main(int argc, char **argv) {
    long calls[3] = {0};
    for (int i = 1; i < argc && i <= 3; i++)
        calls[i - 1] = strtol(argv[i], NULL, 10);
    return meet_own_first(calls) + meet_own_last(calls) < 0;
}
