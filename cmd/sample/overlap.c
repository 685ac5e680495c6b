// The overlap of two sample profiles, in llvm-profdata's words or as a document.
#include "formats/sample/overlap.h"
#include "sample/columns.h"
#include "sample/commands.h"
#include "sample/discriminators.h"
#include "sample/loaded.h"

#include <inttypes.h>

#define S struct sample_settings
const struct option SAMPLE_OVERLAP_OPTIONS[] = {
    {"similarity-cutoff", "N", "Also compare each function whose similarity is below N millionths",
     NUMBER_IN(S, similarity_cutoff)},
    {"profile-summary-cutoff-hot", "N",
     "Counts within the hottest N millionths of all samples are hot (default: 990000)",
     NUMBER_IN(S, hot_cutoff)},
    {"profile-summary-hot-count", "N", "Counts of N or more are hot, whatever their share",
     NUMBER_IN(S, hot_count)},
    DISCRIMINATOR_OPTIONS,
    {0},
};
#undef S

static const char *const SIDE_NAMES[SIDES] = {"base", "test"};

static double percent(uint64_t part, uint64_t whole) {
    return share_of(part, whole) * 100;
}

static bool is_asked_for(const struct comparison *comparison, const struct function_match *detail,
                         struct buffer *scratch) {
    const struct overlap_settings *settings = comparison->settings;
    double least =
        (double)sample_settings_of(comparison->invocation)->similarity_cutoff / CUTOFF_SCALE;
    return detail->largest >= settings->value_cutoff ||
           (detail->is_shared &&
            (detail->match.similarity < least ||
             (*settings->function &&
              strstr(name_spell(detail->function->name, scratch).data, settings->function))));
}

static bool keep_asked_for(const struct comparison *comparison, struct sample_overlap *overlap) {
    struct buffer scratch = {0};
    size_t kept = 0;
    VEC_FOR (detail, &overlap->details)
        if (is_asked_for(comparison, detail, &scratch))
            overlap->details.items[kept++] = *detail;
    overlap->details.count = kept;
    bool ok = !scratch.failed;
    buffer_free(&scratch);
    return ok;
}

static void put_census(struct buffer *out, const char *title, const char *things,
                       const struct sample_census *census) {
    buffer_printf(out, "  %s overlap: %.3f%%\n    overlap %s: %" PRIu64 "\n", title,
                  percent(census->shared, census_union(census)), things, census->shared);
    for (size_t side = 0; side < SIDES; side++)
        buffer_printf(out, "    %s unique in %s profile: %" PRIu64 "\n", things, SIDE_NAMES[side],
                      census->sides[side] - census->shared);
}

static void put_detail(struct buffer *out, const struct function_match *detail,
                       const struct sample_match *program) {
    static const size_t next_columns[] = {15, 30, 43, 53, 67, 81, 96, 111};
    const struct sample_match *match = &detail->match;
    const double percents[] = {
        percent(match->samples[BASE], program->samples[BASE]),
        percent(match->samples[TEST], program->samples[TEST]),
        match->similarity * 100,
        percent(match->least, match->most),
        percent(match->unique[BASE], match->samples[BASE]),
        percent(match->unique[TEST], match->samples[TEST]),
    };
    size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(next_columns); i++) {
        if (i < COUNT_OF(percents))
            buffer_printf(out, "%.2f%%", percents[i]);
        else
            buffer_put_decimal(out, match->samples[i - COUNT_OF(percents)]);
        put_padding(out, start, next_columns[i]);
    }
    put_sample_name(out, detail->function->name);
    buffer_put_char(out, '\n');
}

static void put_overlap(struct buffer *out, const char *const paths[SIDES],
                        const struct sample_overlap *overlap) {
    const struct sample_match *program = &overlap->program;
    for (size_t side = 0; side < SIDES; side++)
        if (!program->samples[side])
            overlap_put_no_counts(out, "sample", paths[side]);
    if (!program->samples[BASE] || !program->samples[TEST])
        return;
    overlap_put_heading(out, paths[BASE], paths[TEST]);
    buffer_printf(out,
                  "  Whole program profile similarity: %.3f%%\n"
                  "  Whole program sample overlap: %.3f%%\n",
                  program->similarity * 100, percent(program->least, program->most));
    for (size_t side = 0; side < SIDES; side++)
        buffer_printf(out, "    percentage of samples unique in %s profile: %.3f%%\n",
                      SIDE_NAMES[side], percent(program->unique[side], program->samples[side]));
    for (size_t side = 0; side < SIDES; side++)
        buffer_printf(out, "    total samples in %s profile: %" PRIu64 "\n", SIDE_NAMES[side],
                      program->samples[side]);
    put_census(out, "Function", "functions", &overlap->functions);
    put_census(out, "Hot-function", "hot functions", &overlap->hot_functions);
    put_census(out, "Hot-block", "hot blocks", &overlap->hot_lines);
    if (overlap->details.count)
        buffer_put_text(out, "Function-level details:\n"
                             "Base weight    Test weight    Similarity   Overlap   Base unique   "
                             "Test unique   Base samples   Test samples   Function name\n");
    VEC_FOR (detail, &overlap->details)
        put_detail(out, detail, program);
}

static void describe_match(struct document *document, const struct sample_match *match) {
    document_real(document, "similarity_percent", match->similarity * 100);
    document_real(document, "sample_overlap_percent", percent(match->least, match->most));
    document_number(document, "base_samples", match->samples[BASE]);
    document_number(document, "test_samples", match->samples[TEST]);
    document_number(document, "only_in_base_samples", match->unique[BASE]);
    document_number(document, "only_in_test_samples", match->unique[TEST]);
}

static void describe_census(struct document *document, const char *key,
                            const struct sample_census *census) {
    document_map(document, key);
    document_number(document, "shared", census->shared);
    document_number(document, "only_in_base", census->sides[BASE] - census->shared);
    document_number(document, "only_in_test", census->sides[TEST] - census->shared);
    document_end(document);
}

static void describe_overlap(struct document *document, const struct sample_overlap *overlap) {
    struct buffer scratch = {0};
    document_list(document, "functions");
    VEC_FOR (detail, &overlap->details) {
        document_map(document, NULL);
        document_text(document, "name", name_spell(detail->function->name, &scratch));
        describe_match(document, &detail->match);
        document_end(document);
    }
    document_end(document);
    document_map(document, "program");
    describe_match(document, &overlap->program);
    describe_census(document, "functions", &overlap->functions);
    describe_census(document, "hot_functions", &overlap->hot_functions);
    describe_census(document, "hot_blocks", &overlap->hot_lines);
    document_end(document);
    document_real(document, "overlap_percent", overlap->program.similarity * 100);
    document->out->failed |= scratch.failed;
    buffer_free(&scratch);
}

struct sides {
    const struct comparison *comparison;
    const char *paths[SIDES];
    struct profile_file *files[SIDES];
    struct loaded_samples loaded[SIDES];
};

static bool load_side(void *argument, size_t side, struct error *error) {
    struct sides *sides = argument;
    if (loaded_samples_read(
            &sides->loaded[side], sides->paths[side], sides->files[side],
            &sample_settings_of(sides->comparison->invocation)->options.discriminators, error))
        return true;
    error_prefix(error, sides->paths[side]);
    return false;
}

static bool make_comparable(struct sample_profile *base, struct sample_profile *test,
                            struct error *error) {
    unsigned differences = (base->traits ^ test->traits) & (TRAIT_PROBES | TRAIT_CONTEXTS);
    const char *kind = differences & TRAIT_PROBES ? "probe-based" : "CS";
    if (differences)
        return fail(error, ERROR_USAGE, "cannot compare %s profile with non-%s profile", kind,
                    kind);
    return !base->names->has_md5 || (sample_profile_hash(base) && sample_profile_hash(test)) ||
           fail_memory(error);
}

static bool compare(struct comparison *comparison, const struct sides *sides, struct error *error) {
    struct sample_settings *settings = sample_settings_of(comparison->invocation);
    const struct sample_profile *profiles[SIDES];
    uint64_t hot_counts[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        const struct loaded_samples *loaded = &sides->loaded[side];
        profiles[side] = &loaded->profile;
        settings->saw_flow_sensitive |= !!(loaded->profile.traits & TRAIT_FLOW_SENSITIVE);
        hot_counts[side] = settings->hot_count == COUNT_FROM_SUMMARY
                               ? sample_summary_threshold(&loaded->summary, settings->hot_cutoff)
                               : settings->hot_count;
    }
    struct sample_overlap overlap = {0};
    bool ok = (sample_overlap_measure(profiles, hot_counts, &overlap) &&
               keep_asked_for(comparison, &overlap)) ||
              fail_memory(error);
    if (!overlap.program.samples[BASE] || !overlap.program.samples[TEST])
        overlap.program.similarity = 0;
    comparison->percent = overlap.program.similarity * 100;
    if (ok && comparison->document)
        describe_overlap(comparison->document, &overlap);
    else if (ok)
        put_overlap(comparison->out, sides->paths, &overlap);
    vec_free(&overlap.details);
    return ok;
}

bool sample_overlap(struct comparison *comparison, struct error *error) {
    struct sides sides = {comparison,
                          {comparison->base_path, comparison->test_path},
                          .files = {comparison->base, comparison->test}};
    struct loaded_samples *base = &sides.loaded[BASE], *test = &sides.loaded[TEST];
    loaded_samples_init(base, comparison->pool);
    loaded_samples_init(test, comparison->pool);
    test->profile.names = &base->names;
    bool ok = pool_run(comparison->pool, SIDES, load_side, &sides, error) &&
              make_comparable(&base->profile, &test->profile, error) &&
              compare(comparison, &sides, error);
    loaded_samples_deinit(test);
    loaded_samples_deinit(base);
    return ok;
}

void sample_warn_after_overlap(const struct invocation *invocation) {
    warn_of_idle_discriminators(invocation);
    options_idle_with(invocation, "profile-summary-cutoff-hot", "profile-summary-hot-count");
}
