"""What real runtimes and linkers leave in raw profiles: no value data, wild counters, and records
that are there twice."""

import json
import struct
from dataclasses import replace

import pytest
from rawfile import IR, TEMPORAL, Binary, Function, Target
from support import CALLS, SIZES, UNKNOWN, Record, merge, merged, run

WILD = 2**64 - 5
FUNCTIONS = [
    Function("first", 1, [3, 4], b"\x01", {CALLS: [[("last", 3)]]}, timestamp=2),
    Function("middle", 2, [5, 6, 7], b"\x02\x03", {SIZES: [[(8, 5)], [(4, 1)]]}, timestamp=1),
    Function("last", 3, [8], b"\x04", {CALLS: [[("first", 2), (0x10, 1)]]}, timestamp=3),
]
PROGRAM = Binary(FUNCTIONS)


def with_wild(*names):
    return PROGRAM.dump([replace(f, counts=[*f.counts[:-1], WILD]) if f.name in names else f
                         for f in FUNCTIONS])


@pytest.mark.parametrize("zeros", [0, 3, 8, 16384])
def test_zeros_in_place_of_value_data_mean_none(zeros):
    result = run("merge", "-", input=PROGRAM.dump(continuous=True) + bytes(zeros))
    assert "no value data" in result.err
    assert merged("-", input=result.stdout)["middle", 2] == Record(
        [5, 6, 7], [2, 3], {SIZES: [[], []]})


@pytest.mark.parametrize("zeros", [0, 4096])
def test_another_profile_may_follow_one_without_value_data(zeros):
    result = run("merge", "-", input=PROGRAM.dump(continuous=True) + bytes(zeros) + PROGRAM.dump())
    assert "no value data" in result.err
    assert merged("-", input=result.stdout)["first", 1] == Record(
        [6, 8], [1], {CALLS: [[("last", 3)]]})


def test_value_data_that_turns_to_zeros_is_damage():
    whole, start = PROGRAM.dump(), len(PROGRAM.dump(continuous=True))
    (size,) = struct.unpack_from("<I", whole, start)
    run("merge", "-", input=whole[:start] + bytes(8) + whole[start + 8 :], status=1)
    run("merge", "-", input=whole[: start + size].ljust(len(whole), b"\0"), status=1)


@pytest.mark.parametrize("junk", [b"\n", b"log line\n", b"\xff" * 4096])
def test_bytes_after_a_whole_profile_are_called_that(junk):
    said = run("merge", "-", input=PROGRAM.dump() + junk, status=1).err
    assert f"a whole profile is followed by {len(junk)} bytes" in said


def test_a_second_profile_that_is_cut_is_not_called_junk():
    for size in 5, 40, 200:
        said = run("merge", "-", input=PROGRAM.dump() + PROGRAM.dump()[:size], status=1).err
        assert "whole profile" not in said


@pytest.mark.parametrize("options", [[], ["--max-bad=0"], ["--strict", "--failure-mode=warn"]])
def test_a_wild_counter_fails_the_merge_and_is_named(options):
    result = run("merge", *options, "-", input=with_wild("middle"), status=1)
    assert f"{WILD} (at offset" in result.err and "one function of 3: middle" in result.err
    assert not result.stdout


@pytest.mark.parametrize("option", ["--failure-mode=warn", "--failure-mode=all", "--max-bad=1"])
@pytest.mark.parametrize("names", [["first"], ["middle"], ["last"], ["first", "last"]])
def test_where_bad_inputs_are_tolerated_the_other_functions_count(option, names, tmp_path):
    report = tmp_path / "report.json"
    result = run("merge", option, f"--report={report}", "-", input=with_wild(*names))
    assert result.stdout == merge(f"--no-function={'|'.join(names)}", "-", input=PROGRAM.dump())
    assert ", ".join(names) in result.err
    (entry,) = json.loads(report.read_text())["inputs"]
    assert entry["status"] == "ok" and ", ".join(names) in entry["left_out"]


def test_a_wild_function_keeps_its_counts_from_other_inputs(tmp_path):
    (tmp_path / "a").write_bytes(PROGRAM.dump())
    (tmp_path / "b").write_bytes(with_wild("middle"))
    (tmp_path / "c").write_bytes(PROGRAM.dump())
    records = merged("-j1", "--failure-mode=warn", tmp_path)
    assert records["middle", 2] == Record([10, 12, 14], [2, 3], {SIZES: [[(8, 10)], [(4, 2)]]})
    assert records["last", 3] == Record([24], [4], {CALLS: [[("first", 6), (UNKNOWN, 3)]]})


@pytest.mark.parametrize("wild, total, counts", [(8, 9, True), (9, 899, False), (9, 900, True)])
def test_many_wild_functions_make_a_bad_input(wild, total, counts):
    functions = [Function(f"f{i}", 1, [WILD if i < wild else 1]) for i in range(total)]
    records = merged("--failure-mode=warn", "-", input=Binary(functions).dump())
    assert len(records) == (total - wild) * counts


def test_an_input_without_a_sound_function_is_bad():
    run("merge", "--failure-mode=all", "-", input=with_wild("first", "middle", "last"), status=1)


def test_show_prints_a_wild_counter_and_the_others_name_it(tmp_path):
    path = tmp_path / "wild"
    path.write_bytes(with_wild("middle"))
    assert f"[5, 6, {WILD}]" in run("show", "--all-functions", "--counts", path).out
    assert "middle" in run("check", path, status=1).out
    assert "in middle" in run("overlap", path, path, status=1).err


def sharing_counters(functions, target, copy, original):
    """A run in which one record points at the counters of another."""
    raw = bytearray(Binary(functions, target).dump())
    size, start = (64, 128) if target.version == 10 else (48, 88)
    (pointer,) = struct.unpack_from("<q", raw, start + size * original + 16)
    distance = size * (copy - original) if target.version >= 8 else 0
    struct.pack_into("<q", raw, start + size * copy + 16, pointer - distance)
    return bytes(raw)


@pytest.mark.parametrize("target", [Target(7), Target(8), Target(), Target(flags=IR | TEMPORAL)])
def test_records_that_share_name_hash_and_counters_count_once(target, tmp_path):
    first, middle, last = (replace(f, bitmap=b"") for f in FUNCTIONS)
    once = Binary([first, middle, last], target).dump()
    twice = sharing_counters([first, middle, middle, last], target, 2, 1)
    assert merge("-", input=twice) == merge("-", input=once)
    (tmp_path / "twice").write_bytes(twice)
    assert "test count sum: 33\n" in run("overlap", tmp_path / "twice", tmp_path / "twice").out
    assert "Total functions: 4" in run("show", tmp_path / "twice").out


def test_records_that_share_less_all_count():
    f = Function("f", 1, [5])
    assert merged("-", input=Binary([f, f]).dump()) == {("f", 1): Record([10])}
    functions = [f, replace(f, hash=2, counts=[0]), replace(f, name="g", counts=[0])]
    for copy, key in (1, ("f", 2)), (2, ("g", 1)):
        records = merged("-", input=sharing_counters(functions, Target(), copy, 0))
        assert records["f", 1] == records[key] == Record([5])
