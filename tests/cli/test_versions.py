"""Which indexed version is written, and what is said when it cannot hold everything."""

import os

import pytest
from rawfile import Binary, Function, Target
from support import (
    PROFMERGE,
    VTABLES,
    Record,
    call,
    merge,
    merged,
    run,
    runs,
    tool,
    version_of,
    write_text,
)

RELEASES = {9: 5, 10: 5, 11: 6, 12: 7, 14: 7, 15: 8, 16: 9, 17: 10, 18: 11, 19: 12, 21: 12}
RELEASES |= {22: 13, 23: 14, 40: 14}
PACKED, DIGEST, OLD_DIGEST = int("000001" * 10, 2), 2**59 + 63, 2**63


def front_end(path, *hashes):
    return write_text(path, {(f"f{i}", h): [1] for i, h in enumerate(hashes)}, header="")


@pytest.mark.parametrize("release", RELEASES)
def test_for_llvm_writes_that_release_and_reads_back(release):
    inputs = runs("clang22-ir")
    output = merge(f"--for-llvm={release}", *inputs)
    assert version_of(output) == RELEASES[release]
    assert merged("-", input=output) == merged(*inputs)


@pytest.mark.parametrize("release", ["14", "19", "22"])
def test_that_release_reads_it(release, tmp_path):
    merge("--for-llvm", release, *runs("clang22-ir"), "-o", tmp_path / "out")
    shown = call(tool("llvm-profdata", release), "show", tmp_path / "out").out
    assert f"Total functions: {len(merged(*runs('clang22-ir')))}\n" in shown


def test_version_14_packs_bitmaps():
    inputs = runs("clang23-mcdc")
    assert merged("-", input=merge("--for-llvm=23", *inputs)) == merged(*inputs)


def test_option_beats_variable_beats_name(tmp_path):
    if open(PROFMERGE, "rb").read(2) == b"#!":
        pytest.skip("a wrapper script hides the program's name")
    link, inputs = tmp_path / "llvm-profdata-15", runs("clang22-ir")
    os.symlink(PROFMERGE, link)
    variable = {"PROFMERGE_LLVM": "17"}
    assert version_of(call(link, "merge", *inputs).stdout) == 8
    assert version_of(call(link, "merge", *inputs, env=variable).stdout) == 10
    assert version_of(call(link, "merge", "--for-llvm=19", *inputs, env=variable).stdout) == 12
    assert "LLVM version 15" in call(link, "--version").out


def test_a_release_that_is_too_old_or_no_number_is_refused():
    assert "9 or later" in run("merge", "--for-llvm=8", *runs("clang22-ir"), status=1).err
    assert (
        "PROFMERGE_LLVM"
        in run("merge", *runs("clang22-ir"), env={"PROFMERGE_LLVM": "x"}, status=1).err
    )


def test_the_highest_request_wins():
    assert version_of(merge(*runs("clang9-ir"), *runs("clang14-ir"))) == 7
    assert version_of(merge(*runs("clang9-ir"), *runs("clang23-ir"), *runs("clang22-ir"))) == 13
    assert version_of(merge("--write-prev-version", *runs("clang22-ir"))) == 11


def test_content_raises_the_version_of_text(tmp_path):
    def version(record, header=":ir"):
        return version_of(merge(write_text(tmp_path / "p", {("f", 1): record}, header)))

    assert version([1]) == 7
    assert version([1], ":ir\n:temporal_prof_traces\n1\n1\n1\nf") == 10
    assert version(Record([1], [1])) == 12
    assert version(Record([1], values={VTABLES: [[]]})) == 12


def test_front_end_hashes_tell_clang_22_from_its_forerunners(tmp_path):
    assert version_of(merge(front_end(tmp_path / "p", PACKED))) == 7
    assert version_of(merge(front_end(tmp_path / "p", DIGEST, OLD_DIGEST))) == 7
    unsure = run("merge", front_end(tmp_path / "p", DIGEST))
    assert version_of(unsure.stdout) == 13 and "--for-llvm" in unsure.err
    sure = run("merge", front_end(tmp_path / "p", *(DIGEST + 64 * i for i in range(4))))
    assert version_of(sure.stdout) == 13 and not sure.err


def test_hashes_are_looked_at_before_filters(tmp_path):
    assert version_of(merge("--function=f1", front_end(tmp_path / "p", DIGEST, 1))) == 13


def test_an_indexed_input_is_lowered_only_on_request(tmp_path):
    stamped = run("merge", "--for-llvm=22", front_end(tmp_path / "p", OLD_DIGEST, 24))
    assert "1 function's hash is older" in stamped.err
    again = run("merge", "-", input=stamped.stdout)
    assert version_of(again.stdout) == 13 and again.err == stamped.err
    lowered = run("merge", "--for-llvm=19", "-", input=stamped.stdout)
    assert version_of(lowered.stdout) == 12 and not lowered.err


@pytest.mark.parametrize("digests, has_note", [(1, True), (2, True), (3, False)])
def test_the_note_is_for_a_guess_that_is_wrong_once_in_a_thousand(digests, has_note, tmp_path):
    inputs = [front_end(tmp_path / str(i), DIGEST + 64 * i) for i in range(digests)]
    result = run("merge", *inputs, *inputs)
    assert version_of(result.stdout) == 13 and ("--for-llvm" in result.err) == has_note
    assert not run("merge", "-", input=result.stdout).err


@pytest.mark.parametrize("digest", [2**53 + 1, 2**48, 63])
def test_any_hash_that_packs_no_codes_is_a_digest(digest, tmp_path):
    assert version_of(merge(front_end(tmp_path / "p", digest, 24))) == 13


def test_build_ids_that_find_no_room_are_named(tmp_path):
    for name in "ab":
        binary = Binary([Function(name, 24, [1])], Target(8), build_id=name.encode() * 8)
        (tmp_path / name).write_bytes(binary.dump())
    assert "2 binaries" in run("merge", tmp_path).err
    assert not run("merge", tmp_path / "a").err and not run("merge", "--for-llvm=16", tmp_path).err


@pytest.mark.parametrize("release, has_section", [(None, False), (13, False), (14, True)])
def test_samples_get_an_empty_section_of_contexts_only_on_request(release, has_section):
    written = merge(*[f"--for-llvm={release}"] * bool(release), "-", input=b"main:9:1\n 1: 9\n")
    sections = run("show", "--show-sec-info-only", "-", input=written).out
    assert "NameTableSection" in sections and ("CSNameTable" in sections) == has_section


@pytest.mark.parametrize(
    "case, release, words",
    [
        ("clang22-temporal", 16, "cannot hold temporal traces"),
        ("clang22-mcdc", 17, "cannot hold MC/DC bitmaps"),
        ("clang22-mcdc", 18, "misread MC/DC bitmaps"),
        ("clang18-mcdc", 19, "misread the MC/DC bitmaps"),
        ("clang22-vtable", 18, "cannot hold vtable values"),
        ("clang22-loop-entries", 19, "does not know loop-entry"),
        ("clang9-frontend", 19, "other front-end function hashes"),
    ],
)
def test_losses_are_named_and_counters_survive(case, release, words):
    result = run("merge", f"--for-llvm={release}", *runs(case))
    assert words in result.err and result.err.startswith("warning: ")
    got, want = merged("-", input=result.stdout), merged(*runs(case))
    assert {k: r.counts for k, r in got.items()} == {k: r.counts for k, r in want.items()}


@pytest.mark.parametrize("case, newest", [("clang22-ir", "11"), ("indexed22-vtable", "14")])
def test_a_newer_version_is_refused_by_number(case, newest):
    data = bytearray(runs(case)[0].read_bytes())
    data[8] = 77
    first_line = run("merge", "-", input=data, status=1).err.splitlines()[0]
    assert "77" in first_line and newest in first_line
