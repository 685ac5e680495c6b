"""How records add up: weights, limits, values and conflicts."""

import itertools

import pytest
from support import (
    CALLS,
    FAULTS,
    MAX,
    SIZES,
    UNKNOWN,
    VTABLES,
    Record,
    from_text,
    merge,
    merged,
    run,
    runs,
    write_text,
)

LIMIT, WARM, HOT = MAX - 2, MAX - 1, MAX
COUNTER_MISMATCH = "function basic block count change detected (counter mismatch)"
HINT = "Make sure that all profile data to be merged is generated from the same binary."


@pytest.fixture
def profiles(tmp_path):
    """Writes one text profile of function f for each record given."""

    def write(*records):
        return [write_text(tmp_path / f"{i}.txt", {("f", 1): r}) for i, r in enumerate(records)]

    return write


def in_every_order(paths):
    """The one record f, and the messages, which the order of the inputs must not change."""
    results = [run("merge", "--text", "-j3", *order) for order in itertools.permutations(paths)]
    assert len({result.stdout for result in results}) == 1
    return from_text(results[0].stdout)["f", 1], results[0].err


def test_four_hashes_under_one_name_each_keep_their_counts(tmp_path):
    records = {("f", h): [h + 1, 10 * h] for h in range(4)}
    indexed = tmp_path / "four.profdata"
    merge(write_text(tmp_path / "four.txt", records), "-o", indexed)
    got = merged("-j", 4, *[indexed] * 4)
    assert got == {key: Record([4 * n for n in counts]) for key, counts in records.items()}


def test_any_hash_is_valid(tmp_path):
    records = {("f", h): Record([1]) for h in (0, MAX - 1, MAX)}
    assert merged("-", input=merge(write_text(tmp_path / "p", records))) == records
    assert {name for name, _ in merged(FAULTS / "hash-lost.proftext")} == {"f", "g"}


def test_weight_multiplies_a_value_that_only_one_input_has():
    [record] = merged(
        FAULTS / "weight-a.proftext", f"--weighted-input=100,{FAULTS / 'weight-b.proftext'}"
    ).values()
    assert record.counts == [101]
    assert (16, 100) in record.values[SIZES][0]


def test_weight_leaves_pseudo_counts_and_bitmaps(profiles):
    [path] = profiles(Record([WARM, 5], [3]))
    assert merged(f"--weighted-input=7,{path}") == {("f", 1): Record([WARM, 5], [3])}


def test_hot_beats_warm(profiles):
    assert in_every_order(profiles([WARM, 1], [HOT, 0], [WARM, 2])) == (Record([HOT, 2]), "")


def test_counts_stop_at_the_limit_and_name_the_first_holder(profiles):
    paths = profiles([1, 2**63, LIMIT - 1], [1, 2**63, 1])
    record, messages = in_every_order(paths)
    assert record.counts == [2, LIMIT, LIMIT]
    assert messages == f"{paths[0]}: f: counter overflow\n"


def test_reaching_the_limit_exactly_is_no_overflow(profiles):
    assert in_every_order(profiles([1, LIMIT - 1], [1, 1])) == (Record([2, LIMIT]), "")


def test_weighted_counts_and_values_saturate(profiles):
    [path] = profiles(Record([2**40], values={SIZES: [[(8, 2**40), (4, 1)]]}))
    result = run("merge", "--text", f"--weighted-input={2**40},{path}")
    assert from_text(result.stdout)["f", 1] == Record(
        [LIMIT], [], {SIZES: [[(8, MAX), (4, 2**40)]]}
    )
    assert "f: counter overflow" in result.err


def test_a_value_alone_can_overflow(profiles):
    record = Record([1], values={SIZES: [[(8, 2**63)]]})
    assert "f: counter overflow" in in_every_order(profiles(record, record))[1]


def test_values_are_summed_then_ordered_by_count_then_value(profiles):
    first = Record([1], values={SIZES: [[(9, 2), (0, 1), (0, 1), (5, 1)]]})
    second = Record([1], values={SIZES: [[(5, 7), (3, 2)]]})
    record, messages = in_every_order(profiles(first, second))
    assert (record.values, messages) == ({SIZES: [[(5, 8), (0, 2), (3, 2), (9, 2)]]}, "")


def test_a_site_is_cut_once_to_its_255_largest_sums(profiles):
    sites = [[(v, 1000) for v in range(255 * i, 255 * i + 254)] + [(9999, 400)] for i in range(3)]
    record, _ = in_every_order(profiles(*(Record([1], values={SIZES: [s]}) for s in sites)))
    assert record.values[SIZES] == [[(9999, 1200)] + [(v, 1000) for v in range(254)]]
    raw = sorted(FAULTS.glob("cap255-*"))
    assert len({merge(*order) for order in itertools.permutations(raw)}) == 1


def test_unknown_targets_pair_largest_with_largest(profiles):
    first = Record([1], values={CALLS: [[(UNKNOWN, 2), ("f", 9), (UNKNOWN, 5)]]})
    second = Record([1], values={CALLS: [[(UNKNOWN, 3), (UNKNOWN, 1), (UNKNOWN, 1)]]})
    record, _ = in_every_order(profiles(first, second))
    assert record.values == {CALLS: [[("f", 9), (UNKNOWN, 8), (UNKNOWN, 3), (UNKNOWN, 1)]]}


@pytest.mark.parametrize("kind", [CALLS, VTABLES])
def test_among_equal_counts_unknown_targets_come_last(profiles, kind):
    record = Record([1], values={kind: [[(UNKNOWN, 5), ("f", 5), (UNKNOWN, 6)]]})
    [site] = merged("--keep-vtable-symbols", *profiles(record))["f", 1].values[kind]
    assert site == [(UNKNOWN, 6), ("f", 5), (UNKNOWN, 5)]


@pytest.mark.parametrize("known, unknown, site", [
    (35, (40, 10), [("f", 70), (UNKNOWN, 70), (UNKNOWN, 30)]),
    # One of the two is hotter however they pair; too rare to be promoted; first as it is.
    (24, (40, 10), [(UNKNOWN, 80), ("f", 48), (UNKNOWN, 20)]),
    (20, (40, 5, 5), [(UNKNOWN, 80), ("f", 40), (UNKNOWN, 10), (UNKNOWN, 10)]),
    (41, (40, 10), [("f", 82), (UNKNOWN, 80), (UNKNOWN, 20)]),
])
def test_the_pairing_of_unknown_targets_costs_no_promotion(profiles, known, unknown, site):
    values = [("f", known), *((UNKNOWN, count) for count in unknown)]
    paths = profiles(*[Record([1], values={CALLS: [values]})] * 2)
    assert in_every_order(paths)[0].values == {CALLS: [site]}
    assert sorted(merged(paths[0])["f", 1].values[CALLS][0]) == sorted(values)


def test_an_unknown_target_that_is_hotter_within_one_input_stays_first(profiles):
    first = Record([1], values={CALLS: [[(UNKNOWN, 200), ("f", 130), (UNKNOWN, 5)]]})
    second = Record([1], values={CALLS: [[(UNKNOWN, 10), (UNKNOWN, 1)]]})
    record, _ = in_every_order(profiles(first, second))
    assert record.values == {CALLS: [[(UNKNOWN, 210), ("f", 130), (UNKNOWN, 6)]]}


def test_each_shape_is_summed_before_the_larger_wins(profiles):
    paths = profiles([10, 0, 0], [3, 3], [3, 3])
    record, messages = in_every_order(paths)
    assert record.counts == [6, 6]
    assert messages == f"{paths[0]}: f: {COUNTER_MISMATCH}\n{HINT}\n"


def test_more_counters_break_a_tie(profiles):
    assert in_every_order(profiles([2, 2], [1, 1, 2]))[0].counts == [1, 1, 2]


def test_counts_beat_pseudo_counts(profiles):
    record, messages = in_every_order(profiles([HOT, 0], [1, 0]))
    assert record.counts == [1, 0] and COUNTER_MISMATCH in messages


def test_another_bitmap_size_still_adds_its_counters(profiles):
    values = {SIZES: [[(8, 1)]]}
    record, messages = in_every_order(
        profiles(Record([5], [1], values), Record([2], [2, 2], values))
    )
    assert record == Record([7], [1], values)
    assert messages.endswith("f: function bitmap size change detected (bitmap size mismatch)\n")


def test_other_site_counts_skip_only_that_kind(profiles):
    first = Record([5], [1], {CALLS: [[("f", 1)]], SIZES: [[(8, 1)]]})
    second = Record([2], [2], {CALLS: [[("f", 4)], []], SIZES: [[(8, 2), (1, 1)]]})
    record, messages = in_every_order(profiles(first, second))
    assert record == Record([7], [3], {CALLS: [[("f", 1)]], SIZES: [[(8, 3), (1, 1)]]})
    assert "function value site count change detected (counter mismatch)" in messages


def test_a_bitmap_survives_a_record_that_has_none(profiles):
    values = {SIZES: [[(8, 1)]]}
    record, messages = in_every_order(
        profiles(Record([9], [], values), Record([2], [1, 4], values), Record([1], [7], values))
    )
    assert record == Record([12], [1, 4], {SIZES: [[(8, 2)]]})
    assert "bitmap size change" in messages


def test_value_sites_survive_a_record_that_has_none(profiles):
    calls, sizes = {CALLS: [[("f", 2)], []]}, {SIZES: [[(8, 3)]]}
    record, messages = in_every_order(
        profiles(Record([9], values=sizes), Record([2], [1], calls), Record([1], [], calls | sizes))
    )
    assert record == Record([12], [1], {CALLS: [[("f", 4)], []], SIZES: [[(8, 6)]]})
    assert "value site count change" in messages


def test_messages_come_once_sorted_and_counted_after_twenty(tmp_path):
    names = [f"f{i:02}" for i in reversed(range(25))]
    big = write_text(tmp_path / "big", {(n, h): [9, 9] for n in names for h in (1, 2)})
    small = write_text(tmp_path / "small", {(n, h): [1] for n in names for h in (1, 2)})
    lines = run("merge", "-j2", big, small, small).err.splitlines()
    assert lines.pop(1) == HINT
    assert lines[:20] == [f"{small}: f{i:02}: {COUNTER_MISMATCH}" for i in range(20)]
    assert len(lines) == 21 and "5 more" in lines[20]


def test_sparse_drops_a_name_only_if_nothing_under_it_ran(tmp_path):
    records = {
        ("bitmap", 1): Record([0], [1]),
        ("one-of-two", 1): Record([0]),
        ("one-of-two", 2): Record([0, 1]),
    }
    dropped = {("values-only", 1): Record([0], values={SIZES: [[(8, 1)]]}), ("zero", 1): [0, 0]}
    assert merged("-sparse", write_text(tmp_path / "p", records | dropped)) == records


def test_filters_and_remapping(tmp_path):
    names = ["?a@@YAXXZ", "bar", "foo", "food", "old"]
    path = write_text(tmp_path / "p", {(name, 1): [1] for name in names})
    result = run("merge", "--text", "--function=^foo|bar", "--no-function=d$", path)
    assert list(from_text(result.stdout)) == [("bar", 1), ("foo", 1)]
    assert result.err == "3 of 5 functions in the original profile are filtered.\n"
    assert list(merged("--function=?a@@YAXXZ", path)) == [("?a@@YAXXZ", 1)]
    assert "invalid function pattern" in run("merge", "--function=(", path, status=1).err

    (tmp_path / "map").write_text("# a comment\nold foo\n")
    for profile in (path.read_bytes(), merge(path)):
        renamed = merged("-r", tmp_path / "map", "-", input=profile)
        assert renamed["foo", 1].counts == [2] and ("old", 1) not in renamed
    (tmp_path / "map").write_text("a b\nthree words here\n")
    assert "map:2: unexpected line" in run("merge", "-r", tmp_path / "map", path, status=1).err


def test_remapping_applies_to_raw_profiles(tmp_path):
    (tmp_path / "map").write_text("main entry\n")
    before, after = merged(*runs("clang22-frontend")), merged(
        "-r", tmp_path / "map", *runs("clang22-frontend")
    )
    assert after == {("entry" if n == "main" else n, h): r for (n, h), r in before.items()}


def test_remapping_renames_targets_vtables_and_traces(tmp_path):
    def profile(a, b, vtable):
        values = {CALLS: [[(a, 5), (b, 3)]], VTABLES: [[(vtable, 8)]]}
        records = {(a, 1): Record([5], values=values), (b, 2): [3]}
        return write_text(tmp_path / a, records, f":ir\n:temporal_prof_traces\n1\n1\n1\n{b},{a}")

    (tmp_path / "map").write_text("f g\ng f\n_ZTV1A _ZTV1B\n")
    keep = "--keep-vtable-symbols"
    before, after = profile("f", "g", "_ZTV1A"), profile("g", "f", "_ZTV1B")
    for form in before.read_bytes(), merge(keep, before):
        assert merge(keep, "-r", tmp_path / "map", "-", input=form) == merge(keep, after)


def test_a_bitmap_does_not_leak_into_the_next_record():
    result = run("merge", "--text", *[FAULTS / "bitmap-leak.proftext"] * 2)
    assert not result.err
    assert [bool(r.bitmap) for r in from_text(result.stdout).values()] == [True, False]
