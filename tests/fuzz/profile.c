#include "fuzz.h"

#include "base/table.h"

// A near copy takes the paths that compare an input with what an earlier one left in the caches.
static void try_near_copy(const struct merge_options *options, struct input input) {
    struct buffer copy = {0};
    buffer_put(&copy, input.memory);
    require(!copy.failed && copy.size);
    uint64_t choice = hash_bytes(copy.data, copy.size);
    ((uint8_t *)copy.data)[(choice >> 3) % copy.size] ^= 1U << choice % 8;
    struct input near = trial_input(buffer_str(&copy));
    struct outcome alone = trial_merge(options, &input, 1);
    struct outcome near_alone = trial_merge(options, &near, 1);
    trial_in_company(options, near, near_alone.verdicts[0], input, &alone);
    buffer_free(&alone.output);
    buffer_free(&near_alone.output);
    buffer_free(&copy);
}

void fuzz_profile(struct str bytes) {
    struct merge_options options = trial_options();
    if (trial_round_trip(&options, trial_input(bytes)).status == INPUT_OK)
        try_near_copy(&options, trial_input(bytes));
}
