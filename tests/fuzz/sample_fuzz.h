// What the targets of sample profiles check: that whatever is accepted can be written in every form
// and read back with the same counts, and that no option breaks on it.
#pragma once

#include "formats/sample/family.h"
#include "fuzz.h"
#include "profile/name_hash.h"

struct sample_outcome {
    enum input_status status;
    bool is_written;
    uint64_t counts, vtables; // digests that hold in any form, hashed names included
    struct buffer output;
};

static uint64_t md5_of(const struct sample_name *name) {
    uint64_t hash = name->is_md5 ? name->md5 : name_hash(name->text);
    for (size_t i = 0; i < name->frame_count; i++)
        hash =
            hash_word(hash_word(hash, md5_of(name->frames[i].function)), name->frames[i].location);
    return hash;
}

static void digest_tree(const struct sample_node *node, uint64_t path, struct sample_outcome *out) {
    path = hash_word(hash_word(hash_word(path, node->kind + 1U), node->location),
                     node->name ? md5_of(node->name) : 0);
    *(node->kind == NODE_VTABLE ? &out->vtables : &out->counts) += hash_word(path, node->count);
    NODES_FOR (child, node + 1, node + node->extent)
        digest_tree(child, path, out);
}

// Merges `copies` (1 or 2) of the input.
static struct sample_outcome merge_samples(const struct sample_options *sample,
                                           enum encoding encoding, struct input input,
                                           size_t copies) {
    struct merge_options options = {
        1, &sample_family, {.encoding = encoding}, .of_family[FAMILY_SAMPLE] = sample};
    struct input inputs[] = {input, input};
    struct error error;
    struct merger *merger = merger_create(&options);
    require(merger && merger_add(merger, inputs, copies, &error));
    struct sample_outcome outcome = {.status = inputs[0].status};
    struct output output;
    output_open_memory(&output, &outcome.output);
    outcome.is_written = merger_finish(merger, &error) && merger_write(merger, &output, &error);
    output_close(&output);
    // Only the extensible form holds everything, and only nesting can pass the limit of depth.
    require(outcome.is_written ||
            (error.kind == ERROR_UNSUPPORTED &&
             (encoding != ENCODING_EXTBINARY || sample->structure == STRUCTURE_NESTED)));
    if (outcome.is_written)
        VEC_FOR (function,
                 &sample_family_result(merger_result(merger, &sample_family))->sums.functions)
            digest_tree(function->tree.nodes, 0, &outcome);
    merger_destroy(merger);
    return outcome;
}

static void check_read_back(const struct sample_options *options, enum encoding encoding,
                            struct input input) {
    static const struct sample_options defaults = SAMPLE_DEFAULTS;
    struct sample_outcome first = merge_samples(options, encoding, input, 1);
    if (first.is_written) {
        struct input written = trial_input(buffer_str(&first.output));
        struct sample_outcome second = merge_samples(&defaults, encoding, written, 1);
        require(second.status != INPUT_BAD && second.is_written && second.counts == first.counts);
        require(encoding == ENCODING_BINARY || second.vtables == first.vtables);
        buffer_free(&second.output);
    }
    buffer_free(&first.output);
}

// Returns whether the input is sound.
static bool check_weight(const struct sample_options *options, struct input input) {
    struct sample_outcome twice = merge_samples(options, ENCODING_EXTBINARY, input, 2);
    require(twice.status == INPUT_OK || !twice.counts);
    if (twice.status == INPUT_OK) {
        input.weight = 2;
        struct sample_outcome doubled = merge_samples(options, ENCODING_EXTBINARY, input, 1);
        require(str_equal(buffer_str(&twice.output), buffer_str(&doubled.output)));
        buffer_free(&doubled.output);
    }
    buffer_free(&twice.output);
    return twice.status == INPUT_OK;
}

static struct sample_options options_from(uint64_t bits) {
    return (struct sample_options){
        .discriminators = {bits & 1, (enum discriminator_pass)((bits >> 16) % (PASS_LAST + 1))},
        .cold = {bits & 2, bits & 4, 1 + (bits >> 24) % 3, 900000, COUNT_FROM_SUMMARY},
        .structure = (enum sample_structure)((bits >> 32) % (STRUCTURE_UNCHANGED + 1)),
        .copies_to_base = bits & 8,
        .compresses = bits % 17 == 0,
        .uses_md5 = bits & 16,
        .splits = bits & 32,
        .writes_vtables = true,
    };
}

// Inputs of any other format are passed over.
static void fuzz_samples(const struct format *format, struct str bytes) {
    struct sample_options options = SAMPLE_DEFAULTS;
    struct input input = trial_input(bytes);
    options.writes_vtables = true;
    if (format_detect(bytes) != format || !check_weight(&options, input))
        return;
    check_read_back(&options, ENCODING_EXTBINARY, input);
    check_read_back(&options, ENCODING_BINARY, input);
    check_read_back(&options, ENCODING_TEXT, input);
    options = options_from(hash_bytes(bytes.data, bytes.size));
    check_read_back(
        &options, options.splits && !options.uses_md5 ? ENCODING_TEXT : ENCODING_EXTBINARY, input);
}
