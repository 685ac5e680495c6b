"""Laws of merging, on seeded workloads."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest
import rawfile as raw
from support import (
    CALLS,
    MAX,
    SIZES,
    THOROUGH,
    UNKNOWN,
    call,
    from_text,
    merge,
    merged,
    reference,
    run,
    unordered,
)
from workloads import Mix, save, workload

pytestmark = pytest.mark.parametrize("seed", range(100 if THOROUGH else 4))

KEEP = "--keep-vtable-symbols"
NEWER = (10, 11)
# Conflicts, ties, saturation, and sites past the cut to 255.
ROUGH = Mix(values=200, conflicts=True, weights=(1, 1, 3, 2**20, MAX), largest_count=2**56)


def varied(seed, mix):
    """Only newer versions have bitmaps and vtables, so every other seed keeps to those."""
    return replace(mix, versions=NEWER) if seed % 2 else mix


def test_threads_and_order_do_not_show(seed, tmp_path):
    runs = workload(seed, varied(seed, replace(ROUGH, files=70, values=150)))
    inputs = save(tmp_path / "raw", runs[:60]) + save(tmp_path / "text", runs[60:], as_text=True)
    merge(KEEP, *inputs[:5], "-o", tmp_path / "indexed")
    inputs.append(f"--weighted-input=2,{tmp_path / 'indexed'}")
    rng = random.Random(seed)
    expected = {form: merge(KEEP, form, "-j1", *inputs) for form in ("--binary", "--text")}
    # Four seeds in a row cover every number from 1 to 64.
    for threads in range(1 + seed % 4, 65, 4):
        rng.shuffle(inputs)
        form = rng.choice(list(expected))
        assert merge(KEEP, form, f"-j{threads}", *inputs) == expected[form]


def test_threads_show_neither_in_traces_nor_in_messages(seed, tmp_path):
    mix = replace(ROUGH, files=40, values=6, versions=(8, 9, 10, 11), flags=raw.IR | raw.TEMPORAL)
    words = ["merge", "--temporal-profile-trace-reservoir-size=7"]
    words += save(tmp_path, workload(seed, mix))
    first, *others = (run(*words, f"-j{threads}") for threads in (1, 2, 5, 64))
    assert "counter overflow" in first.err
    for other in others:
        assert (other.stdout, other.err) == (first.stdout, first.err)


def test_raw_files_merge_as_their_text_does(seed, tmp_path):
    runs = workload(seed, varied(seed, ROUGH))
    from_raw = merge(KEEP, "--text", *save(tmp_path / "raw", runs))
    assert from_raw == merge(KEEP, "--text", *save(tmp_path / "text", runs, as_text=True))


def test_a_call_target_is_the_first_function_at_its_address_in_that_run(seed, tmp_path):
    """Most functions move with their binary. Some stay, lose their address, or share one."""
    rng, expected = random.Random(seed), Counter()
    names = [f"f{i}" for i in range(100)]
    for number in range(20):
        base = rng.choice([0x1000, rng.randrange(1, 1 << 18) << 12])
        addresses = [base + 16 * i for i in range(len(names))]
        for i in rng.sample(range(len(names)), rng.choice([0, 5, 80])):
            addresses[i] = rng.choice([0, 0x1000 + 16 * i, rng.choice(addresses)])
        called = {0, *(base + 16 * i for i in range(len(names))), *addresses}
        site = [(address, rng.randint(1, 1000)) for address in rng.sample(sorted(called), 60)]
        for address, count in site:
            is_known = address and address in addresses
            expected[names[addresses.index(address)] if is_known else UNKNOWN] += count
        functions = [raw.Function(n, 1, [1], address=a) for n, a in zip(names, addresses)]
        functions[0].sites = {CALLS: [site]}
        (tmp_path / f"{number:02}").write_bytes(raw.Binary(functions).dump(load_address=base))
    result = run("merge", "--text", "--stats", "-j1", tmp_path)
    assert re.search(r"layouts decoded +1\n", result.err)
    [site] = from_text(result.out)["f0", 1].values[CALLS]
    found = Counter()
    for name, count in site:
        found[name] += count
    assert found == expected


def test_counts_are_the_weighted_sums(seed, tmp_path):
    flags = raw.IR | (raw.SINGLE_BYTE if seed % 4 == 3 else 0)
    runs = workload(seed, varied(seed, replace(ROUGH, conflicts=False, values=6, flags=flags)))
    counts, sizes = Counter(), Counter()
    for one in runs:
        for f in one.functions:
            for i, count in enumerate(f.counts):
                count = bool(count) if flags & raw.SINGLE_BYTE else count
                counts[f.name, f.hash, i] += one.weight * count
            for i, site in enumerate(f.sites.get(SIZES, [])):
                sizes.update({(f.name, f.hash, i, size): one.weight * n for size, n in site})
    records = merged(*save(tmp_path, runs)).items()
    assert {(*key, i): n for key, r in records for i, n in enumerate(r.counts)} == {
        key: min(n, MAX - 2) for key, n in counts.items()
    }
    assert {
        (*key, i, size): n
        for key, r in records
        for i, site in enumerate(r.values.get(SIZES, []))
        for size, n in site
    } == {key: min(n, MAX) for key, n in sizes.items()}


def test_a_weight_equals_copies(seed, tmp_path):
    runs = workload(seed, varied(seed, replace(ROUGH, weights=(1, 2, 3, 7))))
    copies = [replace(one, weight=1) for one in runs for _ in range(one.weight)]
    weighted = merge(KEEP, *save(tmp_path / "weighted", runs))
    assert weighted == merge(KEEP, *save(tmp_path / "copies", copies))


def with_unknown_targets_pooled(profile):
    """Each site keeps the number of its unknown targets and their sum, but not their pairing."""
    records = merged(KEEP, "-", input=profile)
    for sites in (sites for record in records.values() for sites in record.values.values()):
        for site in sites:
            unknown = [count for value, count in site if value == UNKNOWN]
            site[:] = [entry for entry in site if entry[0] != UNKNOWN]
            site += len(unknown), sum(unknown)
    return records


@pytest.mark.parametrize("unknown_targets", [False, True])
def test_merging_in_groups_equals_merging_at_once(unknown_targets, seed, tmp_path):
    mix = varied(seed, replace(ROUGH, conflicts=False, values=100, unknown_targets=unknown_targets))
    inputs, rng = save(tmp_path, workload(seed, mix)), random.Random(seed)
    at_once = merge(KEEP, "--for-llvm=22", *inputs)
    while len(inputs) > 1:
        rng.shuffle(inputs)
        size, part = rng.randint(2, 4), tmp_path / f"part{len(inputs)}"
        merge(KEEP, "--for-llvm=22", *inputs[:size], "-o", part)
        inputs[:size] = [part]
    content = with_unknown_targets_pooled if unknown_targets else bytes
    assert content(inputs[0].read_bytes()) == content(at_once)


def test_every_writer_reads_back(seed, tmp_path):
    # Bitmaps, vtables and traces only where the release can hold them.
    for releases, mix in [
        ((9, 11, 12, 15, 16), replace(ROUGH, versions=(4, 5, 6, 7, 8))),
        ((17,), replace(ROUGH, versions=(8,), flags=raw.IR | raw.TEMPORAL)),
        ((18,), replace(ROUGH, versions=(9,), flags=raw.IR | raw.TEMPORAL)),
        ((19, 22, 23), replace(ROUGH, versions=NEWER, flags=raw.IR | raw.TEMPORAL)),
    ]:
        inputs = save(tmp_path, workload(seed, replace(mix, files=6)))
        text = merge(KEEP, "--text", *inputs)
        assert merge(KEEP, "--text", "-", input=text) == text
        for release in releases:
            indexed = merge(KEEP, f"--for-llvm={release}", *inputs)
            assert merge(KEEP, "-", input=indexed) == indexed
            assert merge(KEEP, "--text", "-", input=indexed) == text


def test_llvm_22_gives_the_same_content(seed, tmp_path):
    # It leaves the weight off some values, and pairs unknown targets by accident.
    inputs = save(tmp_path, workload(seed, Mix(versions=(10,), unknown_targets=False)))
    theirs = from_text(call(reference(), "merge", "--text", KEEP, "-j=1", *inputs).stdout)
    ours = merged(KEEP, *inputs)
    # It keeps the vtable names of only a file's last profile, but here all have the same.
    assert ours and unordered(ours) == unordered(theirs)


def test_llvm_22_gives_the_same_bytes(seed, tmp_path):
    mix = Mix(functions=7 + 150 * (seed % 8), versions=(10,), hashes=1, values=0, weights=(1, 5))
    inputs = save(tmp_path, workload(seed, mix))
    call(reference(), "merge", *inputs, "-o", tmp_path / "theirs")
    assert merge("--for-llvm=22", *inputs) == (tmp_path / "theirs").read_bytes()
