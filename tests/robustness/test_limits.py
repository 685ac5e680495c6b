"""What a small file can claim, and what happens at the limits that docs/limits.md states."""

import struct

import pytest
import rawfile as raw
from shortages import memory_cap
from support import CALLS, SIZES, Record, call, merge, merged, run, to_text, tool

CAP = memory_cap(128)
GOOD = raw.Binary([raw.Function("good", 1, [5])]).dump()
HEADER_SIZE, RECORD_SIZE, WINDOW = 128, 64, 256 << 10


def patched(contents, offset, layout, *values):
    contents = bytearray(contents)
    struct.pack_into(layout, contents, offset, *values)
    return bytes(contents)


def unbacked_sites(continuous):
    sites = {kind: [[]] * 65535 for kind in range(3)}
    binary = raw.Binary([raw.Function(f"f{n}", 1, [1], sites=sites) for n in range(25_000)])
    return binary.dump(continuous=True) + bytes(0 if continuous else 8)


def shared_counters():
    size, records = 50_000, 400
    functions = [raw.Function(f"f{n}", 1, [1] * (1 if n else size)) for n in range(records)]
    contents = bytearray(raw.Binary(functions, raw.Target(5)).dump())
    for record in range(80 + 48, 80 + 48 * records, 48):
        contents[record + 16 : record + 44] = contents[80 + 16 : 80 + 44]
    return bytes(contents)


def name_block(plain_size):
    contents = raw.Binary([raw.Function("f" * 100, 1, [1])], compressed=False).dump()
    return patched(contents, HEADER_SIZE + RECORD_SIZE + 8, "6s", plain_size + b"\x10")


CLAIMS = {
    "records": (lambda: patched(GOOD, 24, "<Q", 2**40), "but the file has"),
    "records that wrap": (lambda: patched(GOOD, 24, "<Q", 2**58 + 1), "but the file has"),
    "counters": (lambda: patched(GOOD, HEADER_SIZE + 48, "<I", 2**32 - 1), "number of counters"),
    "names": (lambda: name_block(b"\xff\xff\xff\xff\x03"), "a name block's size is impossible"),
    "sites": (lambda: unbacked_sites(False), "too short for the 4915125000 value sites"),
    "continuous sites": (lambda: unbacked_sites(True), "too short for the 4915125000 value sites"),
    "shared counters": (shared_counters, "too many records share the same counters"),
    "text counters": (lambda: b":ir\nf\n1\n4000000000\n1\n", "a counter is missing"),
    "text bitmap": (lambda: b":ir\nf\n1\n1\n1\n$4000000000\n", "bitmap byte is missing"),
    "text sites": (lambda: b":ir\nf\n1\n1\n1\n1\n0\n65536\n", "above the limit of 65535"),
    "text values": (lambda: b":ir\nf\n1\n1\n1\n1\n1\n1\n%d\n" % 2**60, "a value is missing"),
    "text traces": (lambda: b":temporal_prof_traces\n%d\n1\n" % 2**60, "trace weight is missing"),
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_length_that_the_file_cannot_back_takes_no_memory(claim, tmp_path):
    make, cause = CLAIMS[claim]
    (tmp_path / "bad").write_bytes(make())
    (tmp_path / "good").write_bytes(GOOD)
    result = run("merge", "-j1", "--failure-mode=all", "bad", "good", cwd=tmp_path, **CAP)
    assert result.err.startswith("warning: bad: ") and cause in result.err
    assert result.stdout == merge(tmp_path / "good")


def test_a_zstd_window_takes_no_memory(tmp_path):
    plain = raw.Binary([raw.Function("f", 1, range(100_000))]).dump()
    packed = call(tool("zstd"), "-c", "--long=30", input=plain).stdout
    (tmp_path / "whole").write_bytes(packed)
    (tmp_path / "cut").write_bytes(packed[:-5])
    result = run("merge", "-j1", "--failure-mode=all", "cut", "whole", cwd=tmp_path, **CAP)
    assert result.err.startswith("warning: cut: the zstd stream is damaged")
    assert result.stdout == merge("-", input=plain)


def test_the_most_sites_that_a_function_can_have():
    sites = {CALLS: [[("f", 1)]] * 65535, SIZES: [[(n, 2)] for n in range(65535)]}
    indexed = merge("-", input=raw.Binary([raw.Function("f", 1, [1], sites=sites)]).dump())
    assert merged("-", input=indexed) == {("f", 1): Record([1], values=sites)}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("length", [WINDOW - 1, WINDOW, 3 * WINDOW])
@pytest.mark.parametrize("start", ["#", "f"])
def test_a_first_line_longer_than_one_read(start, length, ending, tmp_path):
    line = start.ljust(length, "x")
    records = {(line if start == "f" else "f", 1): Record([2, 3])}
    text = to_text(records, header=line if start == "#" else "").lstrip().replace("\n", ending)
    (tmp_path / "profile").write_bytes(text.encode())
    assert merged(tmp_path / "profile") == merged("-", input=text.encode()) == records


def test_response_files_nest_32_deep(tmp_path):
    (tmp_path / "good").write_bytes(GOOD)
    for depth in range(33):
        (tmp_path / f"{depth}").write_text(f"@{depth - 1}" if depth else "good")
    assert merge("@31", cwd=tmp_path) == merge("good", cwd=tmp_path)
    assert "more than 32 deep" in run("merge", "@32", cwd=tmp_path, status=1).err
