// One hot virtual call, and copies of a few sizes. The argument is the number of rounds.
#include <stdlib.h>
#include <string.h>

struct Filter {
    virtual unsigned apply(unsigned sample) const = 0;
};

struct Amplify : Filter {
    unsigned apply(unsigned sample) const override;
};

struct Damp : Filter {
    unsigned apply(unsigned sample) const override;
};

unsigned Amplify::apply(unsigned sample) const { return sample * 3 + 1; }
unsigned Damp::apply(unsigned sample) const { return sample / 2; }

static const Amplify amplify;
static const Damp damp;
static const Filter *volatile filters[] = {&amplify, &damp};
char source[64], target[64];

int main(int, char **argv) {
    unsigned sample = 1;
    for (int round = 0, rounds = atoi(argv[1]); round < rounds; round++) {
        sample = filters[round % 10 == 0]->apply(sample);
        memcpy(target, source, round % 8 ? 4 : sample % 64);
    }
    return target[0];
}
