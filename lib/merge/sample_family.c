// Sample profiles are recognised, and refused by name.
#include "merge/merger.h"

static void *create(const struct merge_options *options, struct pool *pool) {
    (void)options;
    return pool;
}

static void *context_create(void *shared) {
    return shared;
}

static void destroy(void *state) {
    (void)state;
}

static bool refuse(struct error *error) {
    return fail(error, ERROR_UNSUPPORTED, "sample profiles are not supported");
}

static bool read_input(void *context, struct source *source, struct input_facts *facts,
                       struct stats *stats, struct error *error) {
    (void)context, (void)source, (void)facts, (void)stats;
    return refuse(error);
}

static bool combine(void *into, void *from) {
    return into == from;
}

static bool finish(void *shared, void *context, const struct input *inputs, size_t count,
                   struct remarks *remarks, struct error *error) {
    (void)shared, (void)context, (void)inputs, (void)count, (void)remarks;
    return refuse(error);
}

const struct family sample_family = {"sample", create,     context_create,     destroy,
                                     destroy,  read_input, .combine = combine, .finish = finish};
