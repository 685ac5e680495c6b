#include "formats/instr/versions.h"

#include "formats/instr/indexed/format.h"
#include "profile/merge_request.h"

enum {
    OLDEST_WRITTEN = INDEXED_SUMMARY,
    FOR_NO_INPUT = 5,
    // Front-end hashes changed with each version up to this one.
    SETTLED_HASHES = 7,
    PREVIOUS_VERSION = 11,
};

// A guess gets a note if it is wrong this often.
#define NOTABLE_CHANCE 1e-3

static uint32_t written_by(unsigned llvm) {
    static const uint8_t versions[] = {5, 5, 6, 7, 7, 7, 8, 9, 10, 11, 12, 12, 12, 13, 14};
    return versions[MIN(llvm - OLDEST_LLVM, COUNT_OF(versions) - 1)];
}

// Without the look at front-end hashes.
static uint32_t asked_by(const struct input *input) {
    const struct input_facts *facts = &input->facts;
    if (facts->format == &FORMAT_INDEXED)
        return MAX(facts->version, OLDEST_WRITTEN);
    if (facts->format == &FORMAT_TEXT)
        return SETTLED_HASHES;
    if (facts->version <= 5)
        return facts->version == 4 || instr_traits_of(input).flags & FLAG_IR ? 5 : 6;
    // Raw version 8 may be from LLVM 14, which cannot read an index with binary ids.
    return facts->version <= 8 ? SETTLED_HASHES : facts->version + 2;
}

struct demands {
    uint32_t version;
    struct clang_evidence clang; // for Clang 22, only from the inputs that may be an older one's
    bool states_13;              // by an input's format, which rests on no guess of ours
    bool may_have_older;         // some input shows no sign of Clang 22
    bool has_old_bitmaps, has_new_bitmaps;
    uint32_t oldest_scheme, newest_scheme; // of front-end hashes, where an input shows it
};

static struct demands gather(const struct instr_profile *profile, const struct input *inputs,
                             size_t count) {
    bool is_front_end = !(profile->flags & FLAG_IR), has_twins = profile->digests.has_twins;
    struct demands demands = {.oldest_scheme = SETTLED_HASHES,
                              .clang = {has_twins, has_twins, has_twins}};
    for (const struct input *input = inputs; input < inputs + count; input++) {
        const struct input_facts *facts = &input->facts;
        if (input->status != INPUT_OK)
            continue;
        struct instr_traits traits = instr_traits_of(input);
        uint32_t asked = asked_by(input);
        bool is_text = facts->format == &FORMAT_TEXT, is_raw = facts->format == &FORMAT_RAW;
        demands.version = MAX(demands.version, asked);
        demands.states_13 |= asked >= INDEXED_SHORT_DIGESTS && !input->is_old_output;
        demands.clang.proves_older |= traits.clang.proves_older;
        demands.may_have_older |= !traits.clang.suggests_22 && !(is_raw && facts->version > 10);
        if (is_text || (is_raw && facts->version == 10))
            clang_evidence_add(&demands.clang, traits.clang);
        demands.has_old_bitmaps |= traits.has_bitmaps && asked == INDEXED_BITMAPS;
        demands.has_new_bitmaps |= traits.has_bitmaps && asked != INDEXED_BITMAPS;
        if (is_front_end && facts->has_records && !is_text && !(is_raw && facts->version == 5)) {
            demands.oldest_scheme = MIN(demands.oldest_scheme, asked);
            demands.newest_scheme = MAX(demands.newest_scheme, MIN(asked, SETTLED_HASHES));
        }
    }
    return demands;
}

// Whether the short digests could well be those of an older Clang.
static bool is_doubtful(const struct instr_profile *profile, const struct demands *demands) {
    const struct digest_tally *digests = &profile->digests;
    return !demands->clang.proves_22 &&
           chance_of_short_digests(digests->short_ones.count, digests->long_ones) >= NOTABLE_CHANCE;
}

static uint32_t infer(const struct instr_profile *profile, const struct demands *demands) {
    uint32_t version = demands->version ? demands->version : FOR_NO_INPUT;
    if (profile->flags & FLAG_TEMPORAL)
        version = MAX(version, INDEXED_TRACES);
    if (profile->has_vtable_sites || (profile->has_bitmaps && demands->has_new_bitmaps))
        version = MAX(version, INDEXED_VTABLES);
    return demands->clang.suggests_22 ? MAX(version, INDEXED_SHORT_DIGESTS) : version;
}

// The version of an output that is updated may be an earlier round's guess.
static void explain_choice(const struct instr_profile *profile, const struct demands *demands,
                           uint32_t version, struct diagnostics *diagnostics) {
    if (version == INDEXED_SHORT_DIGESTS && !demands->states_13 &&
        (demands->clang.suggests_22 || profile->digests.short_ones.count) &&
        is_doubtful(profile, demands))
        diagnostics_add(
            diagnostics, DIAGNOSTIC_NOTE,
            "the function hashes look like those of Clang 22 or later, so this is indexed "
            "version %d; if your compiler refuses it, give its release with --for-llvm",
            INDEXED_SHORT_DIGESTS);
    if (version < INDEXED_BINARY_IDS && profile->build_ids->strings.count > 1)
        diagnostics_add(
            diagnostics, DIAGNOSTIC_NOTE,
            "indexed version %u has no room for the build ids of these %zu binaries, by "
            "which llvm-cov finds them; to keep them for LLVM 16 or later, give its "
            "release with --for-llvm",
            version, profile->build_ids->strings.count);
}

static size_t count_older_digests(const struct digest_tally *digests,
                                  const struct demands *demands) {
    bool has_only_clang = demands->may_have_older && !digests->has_rust &&
                          (digests->has_packed_hash || digests->short_ones.count);
    return has_only_clang || demands->clang.proves_older ? digests->long_ones
                                                         : digests->long_ones_of_clang;
}

static void warn_of_ignored_digests(const struct instr_profile *profile,
                                    const struct demands *demands, uint32_t version, unsigned llvm,
                                    struct diagnostics *diagnostics) {
    const struct digest_tally *digests = &profile->digests;
    size_t older = count_older_digests(digests, demands);
    if (version >= INDEXED_SHORT_DIGESTS && older)
        diagnostics_add(
            diagnostics, DIAGNOSTIC_WARNING,
            "indexed version %u implies the front-end hashes of Clang 22, but %zu %s older: "
            "Clang would ignore those counts; for an older Clang, give its release with "
            "--for-llvm",
            version, older, older > 1 ? "functions' hashes are" : "function's hash is");
    // Whoever names an older release knows better than a doubtful guess.
    bool is_of_22 = !is_doubtful(profile, demands) || (demands->clang.suggests_22 && !llvm);
    bool asks_for_13 = infer(profile, demands) >= INDEXED_SHORT_DIGESTS;
    if (version < INDEXED_SHORT_DIGESTS && asks_for_13 && digests->short_ones.count && is_of_22)
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                        "indexed version %u implies the front-end hashes of Clang 21 or older, but "
                        "these look like Clang 22's: Clang would ignore the larger functions",
                        version);
}

static void warn_of_losses(const struct instr_profile *profile, const struct demands *demands,
                           uint32_t version, unsigned llvm, struct diagnostics *diagnostics) {
    uint32_t scheme = MIN(version, SETTLED_HASHES);
    bool has_vtables = profile->has_vtable_sites || profile->vtable_names->strings.count;
    const struct {
        bool applies;
        const char *text;
    } losses[] = {
        {profile->flags & FLAG_TEMPORAL && version < INDEXED_TRACES,
         "cannot hold temporal traces: they are left out"},
        {profile->has_bitmaps && version < INDEXED_BITMAPS,
         "cannot hold MC/DC bitmaps: they are left out"},
        {has_vtables && version < INDEXED_VTABLES,
         "cannot hold vtable values or names: they are left out"},
        {profile->has_bitmaps && version == INDEXED_BITMAPS && demands->has_new_bitmaps,
         "makes llvm-cov misread MC/DC bitmaps that are not from LLVM 18"},
        {profile->has_bitmaps && version > INDEXED_BITMAPS && demands->has_old_bitmaps,
         "makes llvm-cov misread the MC/DC bitmaps that are from LLVM 18"},
        {demands->newest_scheme &&
             (demands->oldest_scheme < scheme || demands->newest_scheme > scheme),
         "implies other front-end function hashes than some inputs have: Clang would ignore or "
         "misread those functions"},
    };
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        if (losses[i].applies)
            diagnostics_add(diagnostics, DIAGNOSTIC_WARNING, "indexed version %u %s", version,
                            losses[i].text);

    static const struct {
        uint64_t flag;
        unsigned since;
        const char *name;
    } kinds[] = {{FLAG_ENTRY_FIRST, 12, "entry-first"},
                 {FLAG_BYTE_COVERAGE, 14, "single-byte coverage"},
                 {FLAG_LOOP_ENTRIES, 20, "loop-entry"}};
    for (size_t i = 0; llvm && i < COUNT_OF(kinds); i++)
        if (profile->flags & kinds[i].flag && llvm < kinds[i].since)
            diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                            "LLVM %u does not know %s profiles, and would misread this one", llvm,
                            kinds[i].name);
}

uint32_t version_choose(const struct instr_profile *profile, const struct input *inputs,
                        size_t count, const struct version_request *request,
                        struct diagnostics *diagnostics) {
    struct demands demands = gather(profile, inputs, count);
    uint32_t version = request->llvm ? written_by(request->llvm) : infer(profile, &demands);
    if (request->wants_previous)
        version = MIN(version, PREVIOUS_VERSION);
    if (!request->llvm)
        explain_choice(profile, &demands, version, diagnostics);
    warn_of_ignored_digests(profile, &demands, version, request->llvm, diagnostics);
    warn_of_losses(profile, &demands, version, request->llvm, diagnostics);
    return version;
}
