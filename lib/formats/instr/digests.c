#include "formats/instr/digests.h"

#include "base/text.h"

enum { CODES = 10, CODE_BITS = 6 };

// A chance below this counts as none, even over the thousands of binaries of one pipeline.
#define NEGLIGIBLE 1e-7
// So many short digests, without a long one, reach that.
enum { ENOUGH_SHORT_DIGESTS = 6 };

// Codes are 1 to 32. Less one, each has its top bit clear, and nothing else has. All are tested at
// once, since a loop over them took 2% of merging one file.
static bool is_packing(uint64_t hash) {
    uint64_t ones = UINT64_C(0x041041041041041) & (hash ? UINT64_MAX >> __builtin_clzll(hash) : 0);
    return hash <= SHORT_DIGEST_MASK && !((hash - ones) & ones << (CODE_BITS - 1));
}

// _R, the tag of a path, and somewhere the root of a crate.
static bool is_rust_v0(struct str name) {
    if (!str_starts_with(name, STR("_R")) || name.size < 4 || !name.data[2] ||
        !strchr("CIMNXY", name.data[2]))
        return false;
    for (size_t i = 2; i + 1 < name.size; i++)
        if (name.data[i] == 'C' && (name.data[i + 1] == 's' || is_digit(name.data[i + 1])))
            return true;
    return false;
}

// A C++ name whose last part is an h and 16 digits.
static bool is_rust_legacy(struct str name) {
    enum { ENDING = sizeof "17h0123456789abcdefE" - 1 };
    return name.size > ENDING && name.data[name.size - 1] == 'E' &&
           str_starts_with(name, STR("_ZN")) &&
           str_starts_with(str_skip(name, name.size - ENDING), STR("17h"));
}

enum hash_sort hash_sort_of(const struct function *function) {
    struct str name = function_name(function);
    if (is_packing(function->hash))
        return HASH_PACKED;
    if (is_rust_v0(name) || is_rust_legacy(name))
        return HASH_OF_RUST;
    return function->hash > SHORT_DIGEST_MASK ? HASH_LONG_DIGEST : HASH_SHORT_DIGEST;
}

// Whether the function cannot be Rust's, not even under #[no_mangle].
static bool function_is_clangs(const struct function *function) {
    struct str name = function_name(function);
    // One of rustc's hashes in 16,000 looks like ten codes, but hardly any like fewer.
    if (function->hash && !(function->hash >> (CODES - 1) * CODE_BITS) &&
        is_packing(function->hash))
        return true;
    // C++ in either mangling, or a static function with its file.
    return (str_starts_with(name, STR("_Z")) && !is_rust_legacy(name)) ||
           str_starts_with(name, STR("?")) || memchr(name.data, ':', name.size);
}

// The binomial term, and a geometric series for the larger ones. Its factors are taken in an order
// that keeps the product in range.
double chance_of_short_digests(size_t short_ones, size_t long_ones) {
    double next_term = (double)long_ones / (15 * ((double)short_ones + 1)), chance = 1;
    if (next_term >= 1)
        return 1;
    for (size_t shorts = 0, longs = 0; shorts < short_ones || longs < long_ones;) {
        if (longs < long_ones && (chance > 1 || shorts == short_ones)) {
            chance *= 15.0 / 16;
            longs++;
        } else {
            shorts++;
            chance *= (double)(long_ones + shorts) / (16 * (double)shorts);
        }
    }
    return chance / (1 - next_term);
}

static void add_example(struct digest_examples *examples, uint64_t digest) {
    if (examples->count == ENOUGH_DIGESTS)
        return;
    for (unsigned i = 0; i < examples->count; i++)
        if (examples->items[i] == digest)
            return;
    examples->items[examples->count++] = digest;
}

void digest_census_add(struct digest_census *census, const struct function *function) {
    struct digest_group *group = &census->group;
    enum hash_sort sort = hash_sort_of(function);
    if (sort == HASH_OF_RUST) {
        group->has_rust = true;
        return;
    }
    bool is_long = sort == HASH_LONG_DIGEST;
    if (!(is_long ? group->has_older_clang : group->has_clang) && function_is_clangs(function)) {
        group->has_clang = true;
        group->has_older_clang |= is_long;
    }
    if (is_long) {
        census->row.count = 0;
        census->rows_ended++;
    } else if (sort == HASH_SHORT_DIGEST) {
        add_example(&census->row, function->hash);
        census->longest_row = MAX(census->longest_row, census->row.count);
    }
    count_vec *digests = is_long ? &census->long_ones : &census->short_ones;
    census->failed |= sort != HASH_PACKED && !vec_push(digests, function->hash);
}

void digest_census_end_group(struct digest_census *census, bool is_object_file) {
    const struct digest_group *group = &census->group;
    if (group->has_rust && is_object_file) {
        census->short_ones.count = group->first_short;
        census->long_ones.count = group->first_long;
    }
    bool has_short = census->short_ones.count > group->first_short;
    bool has_long = census->long_ones.count > group->first_long;
    // Beside Rust, a long digest under a plain name may be that of a #[no_mangle] function.
    census->evidence.proves_older |=
        has_long && (group->has_rust ? group->has_older_clang : group->has_clang);
    census->evidence.suggests_22 |=
        has_short && (!has_long || (group->has_rust && group->has_clang));
    census->group =
        (struct digest_group){census->short_ones.count, .first_long = census->long_ones.count};
}

// The instances of a template all have one digest. Stops at `enough`.
static size_t count_distinct(struct digest_census *census, const count_vec *digests,
                             size_t enough) {
    struct table seen = {0};
    census->failed |= !table_reserve(&seen, MIN(digests->count, enough));
    for (size_t i = 0; !census->failed && i < digests->count && seen.count < enough; i++) {
        uint64_t key = hash_word(0, digests->items[i]);
        bool is_new = true;
        TABLE_FOR (probe, &seen, key)
            is_new &= digests->items[probe.id] != digests->items[i];
        if (is_new)
            table_insert(&seen, key, (uint32_t)i);
    }
    size_t count = seen.count;
    table_free(&seen);
    return count;
}

bool digest_census_finish(struct digest_census *census, struct clang_evidence *evidence) {
    *evidence = census->evidence;
    if (census->short_ones.count >= ENOUGH_SHORT_DIGESTS) {
        size_t long_ones = count_distinct(census, &census->long_ones, SIZE_MAX);
        size_t short_ones =
            count_distinct(census, &census->short_ones, ENOUGH_SHORT_DIGESTS + 2 * long_ones);
        double chance_of_row =
            (double)(census->rows_ended + 1) * chance_of_short_digests(census->longest_row, 0);
        evidence->proves_22 =
            MIN(chance_of_short_digests(short_ones, long_ones), chance_of_row) < NEGLIGIBLE;
    }
    evidence->suggests_22 =
        evidence->proves_22 || (evidence->suggests_22 && !evidence->proves_older);
    bool ok = !census->failed;
    digest_census_free(census);
    return ok;
}

void digest_census_free(struct digest_census *census) {
    vec_free(&census->short_ones);
    vec_free(&census->long_ones);
    *census = (struct digest_census){0};
}

void digest_tally_add(struct digest_tally *tally, const struct function *function) {
    switch (hash_sort_of(function)) {
    case HASH_PACKED:
        tally->has_packed_hash |= function->hash != 0;
        break;
    case HASH_SHORT_DIGEST:
        add_example(&tally->short_ones, function->hash);
        break;
    case HASH_LONG_DIGEST:
        tally->long_ones++;
        tally->long_ones_of_clang += function_is_clangs(function);
        break;
    case HASH_OF_RUST:
        tally->has_rust = true;
    }
}

void digest_tally_absorb(struct digest_tally *into, const struct digest_tally *from) {
    into->long_ones += from->long_ones;
    into->long_ones_of_clang += from->long_ones_of_clang;
    into->has_packed_hash |= from->has_packed_hash;
    into->has_rust |= from->has_rust;
    into->has_twins |= from->has_twins;
    for (unsigned i = 0; i < from->short_ones.count; i++)
        add_example(&into->short_ones, from->short_ones.items[i]);
}
