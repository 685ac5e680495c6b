// ELF binaries and their debug info, each then used for a profile that holds only counters.
#include "fuzz.h"

enum { HEADER_WORDS = 16, WORD_COUNTERS = 5, WORD_BITMAP_BYTES = 7, MAX_COUNTERS = 4096 };

static void correlate(const char *path, enum correlation correlation,
                      const struct object_file *binary) {
    uint64_t words[HEADER_WORDS + MAX_COUNTERS] = {RAW_MAGIC_64, FLAG_IR | 10};
    size_t counters = (size_t)MIN(binary->counters.size / 8, MAX_COUNTERS - 1);
    words[WORD_COUNTERS] = counters;
    words[WORD_BITMAP_BYTES] = 8;
    struct str profile = {(const char *)words, 8 * (HEADER_WORDS + counters + 1)};

    struct merge_options options = trial_options();
    struct correlator *correlator = trial_instr_options.correlator = correlator_create();
    struct error error;
    require(correlator && correlator_add_object(correlator, path, correlation, &error));
    trial_round_trip(&options, trial_input(profile));
    correlator_destroy(correlator);
    trial_instr_options.correlator = NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = trial_file((struct str){(const char *)data, size});
    for (enum correlation how = CORRELATE_BINARY; how <= CORRELATE_DEBUG_INFO; how++) {
        struct object_file binary = {0};
        struct error error;
        if (object_load(&binary, path, how, &error))
            correlate(path, how, &binary);
        object_free(&binary);
    }
    return 0;
}
