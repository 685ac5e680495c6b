#include "analysis/supplement.h"

#include "base/text.h"
#include "formats/instr/profile_edits.h"
#include "formats/instr/summary.h"
#include "profile/name_hash.h"

#include <md5.h>

#define AMBIGUOUS (NO_SLOT - 1)

enum { HEADROOM = 3 }; // a scaled function's largest count is this many times the threshold

// Records, by what a sample profile may call them.
struct directory {
    struct strset names;
    VEC(uint32_t) records;
};

// What the samples say about a record, including the functions inlined into it that have none.
struct heat {
    uint64_t entries, largest;
    bool is_sampled;
};

struct supplementer {
    struct instr_profile *profile;
    struct directory exact, local;
    struct heat *heats; // by record
    struct strset ambiguous;
    bool samples_have_suffixes, samples_have_hashes, failed;
    struct buffer text;
};

static void enter_as(struct supplementer *job, struct directory *directory, struct str name,
                     uint32_t record) {
    uint32_t id;
    if (!vec_reserve(&directory->records, 1) || !strset_add(&directory->names, name, &id))
        job->failed = true;
    else if (id < directory->records.count)
        directory->records.items[id] = AMBIGUOUS;
    else
        directory->records.items[directory->records.count++] = record;
}

static void enter(struct supplementer *job, struct directory *directory, struct str name,
                  uint32_t record) {
    enter_as(job, directory, name, record);
    if (job->samples_have_hashes) {
        struct buffer digits = {0};
        buffer_put_decimal(&digits, name_hash(name));
        enter_as(job, directory, buffer_str(&digits), record);
        job->failed |= digits.failed;
        buffer_free(&digits);
    }
}

static uint32_t look_up(const struct directory *directory, struct str name) {
    uint32_t id;
    return strset_find(&directory->names, name, &id) ? directory->records.items[id] : NO_SLOT;
}

// The suffix is the MD5 digest of the source file's name, as one big-endian decimal number.
static void put_unique_suffix(struct buffer *out, struct str file) {
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5_CTX md5;
    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)file.data, file.size);
    MD5Final(digest, &md5);
    char digits[3 * MD5_DIGEST_LENGTH], *first = digits + sizeof digits;
    for (unsigned left = 1; left;) {
        unsigned remainder = left = 0;
        for (size_t i = 0; i < sizeof digest; i++) {
            remainder = remainder << 8 | digest[i];
            left |= digest[i] = (uint8_t)(remainder / 10);
            remainder %= 10;
        }
        *--first = (char)('0' + remainder);
    }
    buffer_put(out, STR(UNIQUE_SUFFIX));
    buffer_put(out, (struct str){first, (size_t)(digits + sizeof digits - first)});
}

// Instrumentation calls a static function "file.c;name". Samples have only the name, and either
// may add a unique suffix.
static void enter_local(struct supplementer *job, struct str name, uint32_t record) {
    static const char *const ends[] = {".cpp;", "cc;", ".c;", ".hpp;", ".h;"};
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(ends); i++)
        found = text_find_in_any_case(str_from(name.data), str_from(ends[i]));
    if (!found)
        return;
    struct str file = {name.data, (size_t)(strchr(found, ';') - name.data)};
    name = str_skip(name, file.size + 1);
    const char *suffix = strstr(name.data, UNIQUE_SUFFIX);
    job->text.size = 0;
    if (suffix && !job->samples_have_suffixes)
        name.size = (size_t)(suffix - name.data);
    buffer_put(&job->text, name);
    if (!suffix && job->samples_have_suffixes)
        put_unique_suffix(&job->text, file);
    if (name.size)
        enter(job, &job->local, buffer_str(&job->text), record);
}

// Enters each name that has one record, and finds the counts that are hot and cold.
static void survey(struct supplementer *job, uint64_t *hot, uint64_t *cold) {
    const struct instr_profile *profile = job->profile;
    struct instr_summary *summary = calloc(1, sizeof *summary);
    uint32_t limit = 0;
    for (size_t i = 0; summary && i < profile->name_count; i++) {
        uint32_t first = profile->names[i];
        NAME_RECORDS_FOR (id, profile, first) {
            struct record record = instr_profile_record(profile, id);
            instr_summary_add(summary, &record);
        }
        if (profile->next_of_name[first] == NO_SLOT) {
            struct str name = function_name(&profile->slots[first].function);
            enter(job, &job->exact, name, first);
            enter_local(job, name, first);
            limit = MAX(limit, first + 1);
        }
    }
    struct cutoff_row rows[2] = {0};
    job->heats = array_allocate_zeroed(limit, sizeof *job->heats);
    job->failed |=
        !summary || !job->heats || job->text.failed ||
        !histogram_cut(&summary->histogram, summary->total,
                       (const uint32_t[]){SAMPLE_HOT_CUTOFF, SAMPLE_COLD_CUTOFF}, 2, rows);
    *hot = rows[0].min_count;
    *cold = rows[1].min_count;
    if (summary)
        histogram_free(&summary->histogram);
    free(summary);
}

// `owner` is the record of the nearest caller that has one.
static void gather(struct supplementer *job, const struct sample_node *function, uint32_t owner) {
    struct str name = name_leaf(function->name)->text;
    uint32_t record = look_up(&job->exact, name);
    if (record == NO_SLOT)
        record = look_up(&job->local, name);
    if (record == AMBIGUOUS && !function->depth)
        job->failed |= !strset_add(&job->ambiguous, name, NULL);
    if (record < AMBIGUOUS)
        owner = record;
    struct sample_body body = node_body(function);
    if (owner != NO_SLOT) {
        struct heat *heat = &job->heats[owner];
        heat->is_sampled = true;
        if (record != NO_SLOT)
            heat->entries = saturating_add(heat->entries, node_entry_count(function));
        NODES_FOR (line, body.lines, body.callees)
            heat->largest = MAX(heat->largest, line->count);
    }
    NODES_FOR (callee, body.callees, body.vtables)
        gather(job, callee, owner);
}

static void warm_up(struct supplementer *job, uint32_t id, bool is_hot, uint64_t hot, uint64_t cold,
                    const struct supplement_options *options) {
    struct record record = instr_profile_record(job->profile, id);
    uint32_t counters = record.function->shape.counters;
    size_t zeros = 0;
    for (size_t i = 0; i < counters; i++)
        zeros += !record.counts[i];
    uint64_t largest = record_largest_count(&record);
    uint64_t wanted = saturating_multiply(is_hot ? hot : cold, HEADROOM);
    if (largest > cold || counters < options->min_counters || record.function->shape.is_pseudo)
        return;
    // In single precision, so that a ratio equal to the threshold falls on LLVM's side of it.
    if (!largest || (float)zeros / (float)counters > (float)MIN(options->max_zero_ratio, 1))
        job->failed |=
            !instr_profile_mark_pseudo(job->profile, id, is_hot ? PSEUDO_HOT : PSEUDO_WARM);
    else if (wanted > largest)
        instr_profile_scale_record(job->profile, id, wanted, largest);
}

static void warn_of_ambiguity(struct supplementer *job, struct diagnostics *diagnostics) {
    struct str *names = strset_sorted(&job->ambiguous);
    job->failed |= !names;
    for (size_t i = 0; names && i < job->ambiguous.strings.count; i++)
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                        "Static function %s has multiple promoted names, cannot adjust profile.",
                        names[i].data);
    free(names);
}

static void directory_free(struct directory *directory) {
    strset_free(&directory->names);
    vec_free(&directory->records);
}

bool supplement(struct instr_profile *profile, const struct sample_profile *samples,
                const struct sample_summary *sample_summary,
                const struct supplement_options *options, struct diagnostics *diagnostics) {
    struct supplementer job = {profile, .samples_have_hashes = samples->names->has_md5,
                               .samples_have_suffixes = samples->traits & TRAIT_HASHED_SUFFIXES};
    VEC_FOR (function, &samples->sums.functions)
        if (strstr(name_spell(function->name, &job.text).data, UNIQUE_SUFFIX))
            job.samples_have_suffixes = true;
    uint64_t hot, cold;
    survey(&job, &hot, &cold);
    VEC_FOR (function, &samples->sums.functions)
        if (!job.failed)
            gather(&job, function->tree.nodes, NO_SLOT);

    uint64_t hot_samples = sample_summary_threshold(sample_summary, SAMPLE_HOT_CUTOFF);
    uint64_t warm_samples = sample_summary_threshold(sample_summary, SAMPLE_COLD_CUTOFF);
    for (size_t i = 0; !job.failed && i < profile->name_count; i++) {
        uint32_t id = profile->names[i];
        if (profile->next_of_name[id] != NO_SLOT || !job.heats[id].is_sampled)
            continue;
        uint64_t heat = MAX(job.heats[id].entries, job.heats[id].largest);
        if (heat >= warm_samples)
            warm_up(&job, id, heat >= hot_samples, hot,
                    options->cold_count ? options->cold_count : cold, options);
    }
    if (options->is_sparse)
        instr_profile_make_sparse(profile);
    warn_of_ambiguity(&job, diagnostics);
    directory_free(&job.exact);
    directory_free(&job.local);
    strset_free(&job.ambiguous);
    buffer_free(&job.text);
    free(job.heats);
    return !job.failed && !diagnostics->failed;
}
