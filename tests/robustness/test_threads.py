"""Merges that give every parallel step work to share. These also run under ThreadSanitizer."""

import re

import pytest
import rawfile as raw
from support import ALL, flags, merge, merged, run, runs, write_text
from workloads import Mix, save, workload

THREADS = (2, 3, 8, 64) if ALL else (3, 8)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """More names than one task of any step takes, as raw, text and indexed files."""
    folder = tmp_path_factory.mktemp("large")
    mix = Mix(functions=30_000, files=5, versions=(10, 11), hashes=2, values=2, conflicts=True)
    made = workload(1, mix)
    inputs = save(folder / "raw", made) * 2 + save(folder / "text", made[:1], as_text=True)
    merge("-j1", *inputs[:3], "-o", folder / "indexed")
    return [*inputs, folder / "indexed", folder / "indexed"]


def assert_threads_do_not_show(*words):
    alone = run("merge", "-j1", *words)
    assert alone.stdout
    for threads in THREADS:
        shared = run("merge", f"-j{threads}", *words)
        assert shared.err == alone.err
        assert shared.stdout == alone.stdout
    return alone


@pytest.mark.parametrize("form", ["--text", "--binary"])
def test_four_hashes_under_one_name_are_each_counted_four_times(form, tmp_path):
    records = {(f"f{n}", h): [n + h, 10 * h, 1] for n in range(300) for h in (1, 2, 3, 4)}
    profile = tmp_path / "profile"
    merge(form, write_text(tmp_path / "source", records), "-o", profile)
    got = merged("-j4", profile, profile, profile, profile)
    assert {key: record.counts for key, record in got.items()} == {
        key: [4 * count for count in counts] for key, counts in records.items()
    }


@pytest.mark.parametrize(
    "options", [["--keep-vtable-symbols"], ["--text", "--sparse", "--no-function=^_ZN1"]]
)
def test_large_profiles(options, large):
    assert_threads_do_not_show(*options, *large)


def test_many_small_files_with_traces_and_conflicts(tmp_path):
    mix = Mix(files=300, versions=(10, 11), conflicts=True, flags=raw.IR | raw.TEMPORAL)
    save(tmp_path, workload(2, mix))
    assert_threads_do_not_show("--keep-vtable-symbols", tmp_path)


def test_threads_that_wait_for_a_damaged_layout(tmp_path):
    functions = [raw.Function(f"function{n}", n, [n]) for n in range(20_000)]
    good = raw.Binary(functions).dump()
    bad = good[:-100] + bytes(byte ^ 1 for byte in good[-100:])
    (tmp_path / "good").write_bytes(good)
    (tmp_path / "bad").write_bytes(bad)
    inputs = [tmp_path / name for name in ["bad", "bad", "good"] * 4]
    result = assert_threads_do_not_show("--failure-mode=all", *inputs)
    assert result.stdout == merge(f"--weighted-input=4,{tmp_path / 'good'}")


def test_more_layouts_than_the_cache_keeps(tmp_path):
    functions = [raw.Function(f"function{n}", n, [n]) for n in range(10_000)]
    binary = raw.Binary(functions, build_id=b"build-00").dump()
    for n in range(40):
        (tmp_path / f"{n}").write_bytes(binary.replace(b"build-00", b"build-%02d" % n, 1))
    stats = run("merge", "-j1", "--stats", tmp_path, tmp_path).err
    assert int(re.search(r"layouts decoded +(\d+)", stats)[1]) > 40
    assert_threads_do_not_show(tmp_path, tmp_path)


def test_correlated_profiles_share_their_binary():
    case = "clang22-correlate-binary-mcdc"
    run("merge", *flags(case), *runs(case))
    assert_threads_do_not_show(*flags(case), *runs(case) * 8)
