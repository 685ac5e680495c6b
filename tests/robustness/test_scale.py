"""Large merges give the right result. By default they run at a hundredth of their size.

With `pytest -s`, each prints its time and peak memory. Nothing is asserted of those.
"""

import os
import re
import resource
import shutil
import struct

import pytest
import rawfile as raw
from support import SIZES, THOROUGH, Record, merged, run, write_text

pytestmark = pytest.mark.parametrize("percent", [10, 100] if THOROUGH else [1])


@pytest.fixture
def folder(tmp_path):
    """pytest would keep it."""
    yield tmp_path
    shutil.rmtree(tmp_path)


def measured(*arguments, cwd):
    """Merges into `out`, and gives its path."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    stats = run("merge", "--stats", "-j2", "-o", "out", *arguments, cwd=cwd, timeout=1800).err
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"\n{os.environ['PYTEST_CURRENT_TEST']}: {after.ru_utime - before.ru_utime:.3f} s user, "
          f"{after.ru_stime - before.ru_stime:.3f} s system,",
          *re.findall(r"peak memory +(.*)", stats))
    return cwd / "out"


def test_many_inputs(percent, folder):
    count = 2000 * percent
    binary = raw.Binary([raw.Function("f", 1, [0, 0])])
    (folder / "runs").mkdir()
    for n in range(count):
        (folder / f"runs/{n}").write_bytes(binary.dump(counters=struct.pack("<2Q", 1, n)))
    (folder / "list").write_text("".join(f"runs/{n}\n" for n in range(count)))
    expected = {("f", 1): Record([count, sum(range(count))])}
    assert merged(measured("-f", "list", cwd=folder)) == expected
    assert merged(measured("runs", cwd=folder)) == expected


def available_memory():
    with open("/proc/meminfo") as lines:
        return int(re.search(r"MemAvailable: +(\d+)", lines.read())[1]) << 10


def test_an_input_and_an_output_over_4_gib(percent, folder):
    functions, counters = 55 * percent, 100_000 if THOROUGH else 1000
    if available_memory() < 2.5 * 8 * functions * counters:
        pytest.skip("needs 11 GiB of memory")
    binary = raw.Binary([raw.Function(f"f{n}", 1, range(counters)) for n in range(functions)])
    middle = bytes(8 * (counters - 2))
    section = b"".join(
        part for n in range(functions) for part in (struct.pack("<Q", n), middle, b"\7" + bytes(7))
    )
    (folder / "raw").write_bytes(binary.dump(counters=section))
    del section
    first = measured("raw", cwd=folder).rename(folder / "first")
    assert percent < 100 or min(first.stat().st_size, (folder / "raw").stat().st_size) > 2**32
    (folder / "raw").unlink()
    shown = run("show", "--all-functions", measured("--weighted-input=3,first", cwd=folder)).out
    assert f"Total count: {3 * (sum(range(functions)) + 7 * functions)}\n" in shown
    assert shown.count(f"Counters: {counters}\n") == functions


def in_every_format(folder, functions, records):
    """Arguments for a raw, a text and an indexed file of the same content."""
    (folder / "raw").write_bytes(raw.Binary(functions).dump())
    run("merge", write_text(folder / "text", records), "-o", folder / "indexed")
    return ["raw", "text", "indexed"]


def test_a_function_with_a_million_counters(percent, folder):
    counts = list(range(10_000 * percent))
    inputs = in_every_format(folder, [raw.Function("f", 1, counts)], {("f", 1): counts})
    assert merged(measured(*inputs, cwd=folder)) == {("f", 1): Record([3 * n for n in counts])}


def test_many_hashes_under_one_name(percent, folder):
    hashes = range(1000 * percent)
    functions = [raw.Function("f", n << 32, [n]) for n in reversed(hashes)]
    inputs = in_every_format(folder, functions, {("f", n << 32): [n] for n in hashes})
    got = merged(measured(*inputs, cwd=folder))
    assert got == {("f", n << 32): Record([3 * n]) for n in hashes}


def test_a_site_with_many_targets(percent, folder):
    # Each run sees at most 255. The text has all at once, and the winners are spread among them.
    count = 1000 * percent
    site = [(n << 12, n * 7919 % count) for n in range(count)]
    write_text(folder / "text", {("f", 1): Record([1], values={SIZES: [site]})})
    (folder / "runs").mkdir()
    for start in range(0, count, 250):
        function = raw.Function("f", 1, [0], sites={SIZES: [site[start : start + 250]]})
        (folder / f"runs/{start}").write_bytes(raw.Binary([function]).dump())
    largest = sorted(site, key=lambda entry: -entry[1])[:255]
    expected = Record([1], values={SIZES: [[(value, 2 * n) for value, n in largest]]})
    assert merged(measured("text", "runs", cwd=folder)) == {("f", 1): expected}


def test_a_binary_of_many_object_files(percent, folder):
    functions = [raw.Function(f"f{n}", 1, [n]) for n in range(5000 * percent)]
    (folder / "raw").write_bytes(raw.Binary(functions, names_per_block=1, compressed=False).dump())
    assert merged(measured("raw", cwd=folder)) == {(f.name, 1): Record(f.counts) for f in functions}


def test_many_different_binaries(percent, folder):
    count = 50 * percent
    library = [raw.Function(f"library{n}", n, [1, n]) for n in range(200)]
    expected = {(f.name, f.hash): Record([count * n for n in f.counts]) for f in library}
    (folder / "runs").mkdir()
    for n in range(count):
        own = [raw.Function(f"test{n}.{i}", i, [n, i]) for i in range(20)]
        (folder / f"runs/{n}").write_bytes(raw.Binary(library + own).dump())
        expected |= {(f.name, f.hash): Record(f.counts) for f in own}
    assert merged(measured("runs", cwd=folder)) == expected
