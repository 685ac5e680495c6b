#include "instr/versions.h"

#include "instr/indexed_format.h"

enum {
    OLDEST_WRITTEN = INDEXED_SUMMARY,
    FOR_NO_INPUT = 5,
    // Front-end hashes changed with each version up to this one.
    SETTLED_HASHES = 7,
    PREVIOUS_VERSION = 11,
};

static uint32_t written_by(unsigned llvm) {
    static const uint8_t versions[] = {5, 5, 6, 7, 7, 7, 8, 9, 10, 11, 12, 12, 12, 13, 14};
    return versions[MIN(llvm - OLDEST_LLVM, COUNT_OF(versions) - 1)];
}

// Without the look at front-end hashes.
static uint32_t asked_by(const struct input_facts *facts) {
    if (facts->format == FORMAT_INDEXED)
        return MAX(facts->version, OLDEST_WRITTEN);
    if (facts->format == FORMAT_TEXT)
        return SETTLED_HASHES;
    if (facts->version == 4 || (facts->version == 5 && facts->flags & FLAG_IR))
        return 5;
    // Raw version 8 may be from LLVM 14, which cannot read an index with binary ids.
    return facts->version <= 8 ? SETTLED_HASHES : facts->version + 2;
}

struct demands {
    uint32_t version;
    bool has_ambiguous_input; // raw 10 or text, which both Clang 22 and its forerunners make
    bool has_old_bitmaps, has_new_bitmaps;
    uint32_t oldest_scheme, newest_scheme; // of front-end hashes, where an input shows it
};

static struct demands gather(const struct profile *profile, const struct input *inputs,
                             size_t count) {
    bool is_front_end = !(profile->flags & FLAG_IR);
    struct demands demands = {.oldest_scheme = SETTLED_HASHES};
    for (const struct input *input = inputs; input < inputs + count; input++) {
        const struct input_facts *facts = &input->facts;
        if (input->status != INPUT_OK)
            continue;
        uint32_t asked = asked_by(facts);
        bool is_text = facts->format == FORMAT_TEXT, is_raw = facts->format == FORMAT_RAW;
        if (is_front_end && profile->has_long_hash && !is_raw && asked == INDEXED_SHORT_DIGESTS)
            asked--;
        demands.version = MAX(demands.version, asked);
        demands.has_ambiguous_input |= is_text || (is_raw && facts->version == 10);
        demands.has_old_bitmaps |= facts->has_bitmaps && asked == INDEXED_BITMAPS;
        demands.has_new_bitmaps |= facts->has_bitmaps && asked != INDEXED_BITMAPS;
        if (is_front_end && facts->has_records && !is_text && !(is_raw && facts->version == 5)) {
            demands.oldest_scheme = MIN(demands.oldest_scheme, asked);
            demands.newest_scheme = MAX(demands.newest_scheme, MIN(asked, SETTLED_HASHES));
        }
    }
    return demands;
}

static bool has_short_digests(const struct profile *profile) {
    return !(profile->flags & FLAG_IR) && !profile->has_long_hash && profile->digests;
}

static uint32_t infer(const struct profile *profile, const struct demands *demands,
                      struct remarks *remarks) {
    uint32_t version = demands->version ? demands->version : FOR_NO_INPUT;
    if (profile->flags & FLAG_TEMPORAL)
        version = MAX(version, INDEXED_TRACES);
    if (profile->has_vtable_sites || (profile->has_bitmaps && demands->has_new_bitmaps))
        version = MAX(version, INDEXED_VTABLES);
    if (version >= INDEXED_SHORT_DIGESTS || !demands->has_ambiguous_input ||
        !has_short_digests(profile))
        return version;
    if (profile->digests < ENOUGH_DIGESTS && remarks)
        remarks_add(remarks, REMARK_NOTE,
                    "the function hashes look like those of Clang 22 or later, so this is indexed "
                    "version %d; if your compiler refuses it, give its release with --for-llvm",
                    INDEXED_SHORT_DIGESTS);
    return INDEXED_SHORT_DIGESTS;
}

static void warn_of_losses(const struct profile *profile, const struct demands *demands,
                           uint32_t version, unsigned llvm, struct remarks *remarks) {
    bool is_front_end = !(profile->flags & FLAG_IR);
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
        {is_front_end && profile->has_long_hash && profile->has_packed_hash &&
             version >= INDEXED_SHORT_DIGESTS,
         "implies the front-end hashes of Clang 22, but some are older: Clang would ignore those "
         "larger functions"},
        {has_short_digests(profile) && demands->has_ambiguous_input &&
             version < INDEXED_SHORT_DIGESTS && (!llvm || profile->digests == ENOUGH_DIGESTS),
         "implies the front-end hashes of Clang 21 or older, but these look like Clang 22's: Clang "
         "would ignore the larger functions"},
    };
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        if (losses[i].applies)
            remarks_add(remarks, REMARK_WARNING, "indexed version %u %s", version, losses[i].text);

    static const struct {
        uint64_t flag;
        unsigned since;
        const char *name;
    } kinds[] = {{FLAG_ENTRY_FIRST, 12, "entry-first"},
                 {FLAG_BYTE_COVERAGE, 14, "single-byte coverage"},
                 {FLAG_LOOP_ENTRIES, 20, "loop-entry"}};
    for (size_t i = 0; llvm && i < COUNT_OF(kinds); i++)
        if (profile->flags & kinds[i].flag && llvm < kinds[i].since)
            remarks_add(remarks, REMARK_WARNING,
                        "LLVM %u does not know %s profiles, and would misread this one", llvm,
                        kinds[i].name);
}

uint32_t version_choose(const struct profile *profile, const struct input *inputs, size_t count,
                        const struct version_request *request, struct remarks *remarks) {
    struct demands demands = gather(profile, inputs, count);
    uint32_t version = request->llvm
                           ? written_by(request->llvm)
                           : infer(profile, &demands, request->wants_previous ? NULL : remarks);
    if (request->wants_previous)
        version = MIN(version, PREVIOUS_VERSION);
    warn_of_losses(profile, &demands, version, request->llvm, remarks);
    return version;
}
