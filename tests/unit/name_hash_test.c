#include "profile/name_hash.h"

#include "unit.h"

static void hash_is_the_start_of_the_digest(void **state) {
    (void)state;
    // RFC 1321 gives 900150983cd24fb0... for "abc".
    assert_int_equal(name_hash(STR("abc")), UINT64_C(0xb04fd23c98500190));
}

static void lanes_agree_with_the_library_for_every_length_and_count(void **state) {
    (void)state;
    enum { LONGEST = 300 };
    char text[2 * LONGEST];
    uint64_t seed = 1, hashes[LONGEST];
    struct str names[LONGEST];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)next_random(&seed);
    for (size_t i = 0; i < LONGEST; i++)
        names[i] = (struct str){text + i, i * 77 % LONGEST};
    for (size_t count = 0; count <= LONGEST; count += count < 40 ? 1 : 130) {
        memset(hashes, 0, sizeof hashes);
        name_hash_many(names, count, hashes);
        for (size_t i = 0; i < LONGEST; i++)
            assert_int_equal(hashes[i], i < count ? name_hash(names[i]) : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash_is_the_start_of_the_digest),
        cmocka_unit_test(lanes_agree_with_the_library_for_every_length_and_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
