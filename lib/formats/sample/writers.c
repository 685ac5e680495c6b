#include "formats/sample/writers.h"

#include <inttypes.h>

// LLVM's guess, so that the same functions stay. The last are the smallest, hence the square.
static size_t fewer(size_t count, size_t size, uint64_t limit) {
    double ratio = (double)limit / (double)size;
    size_t guess = (size_t)((double)count * ratio * ratio + 0.5);
    return count ? MIN(guess, count - 1) : 0;
}

bool sample_write(sample_writer *writer, const struct sample_profile *profile,
                  const struct sample_options *options, struct output *output,
                  struct error *error) {
    size_t count = profile->sums.functions.count;
    if (!options->size_limit)
        return writer(profile, count, options, output, error);
    struct buffer bytes = {0};
    bool ok;
    do {
        struct output trial;
        bytes.size = 0;
        output_open_memory(&trial, &bytes);
        ok = writer(profile, count, options, &trial, error);
        output_close(&trial);
        if (ok && bytes.size > options->size_limit &&
            !(count = fewer(count, bytes.size, options->size_limit)))
            ok = fail(error, ERROR_USAGE,
                      "Too much profile data: cutting it to %" PRIu64 " bytes leaves no function",
                      options->size_limit);
    } while (ok && bytes.size > options->size_limit);
    ok = ok && output_flush(output, &bytes, error);
    buffer_free(&bytes);
    return ok;
}
