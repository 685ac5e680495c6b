"""A bad input is named with its cause and place, and adds nothing."""

import gzip
import re

import pytest
from support import FAULTS, TESTDATA, from_text, merge, merged, run, runs, write_text

GOOD, HALF_BAD = FAULTS / "good.profraw", FAULTS / "halfbad.profraw"


@pytest.mark.parametrize(
    "name, words",
    [
        ("bad-name-length.profraw", r"malformed.*\(at offset \d+\)"),
        ("cut-summary.profdata", r"truncated.*offset \d+"),
        ("missing-name.profraw", r"name of a function is missing \(at offset \d+\)"),
        ("halfbad.profraw", r"\(at offset \d+\)"),
        ("huge-count.proftext", r"number of counters is too large \(at line 3\)"),
        ("nul.proftext", r"NUL byte \(at line \d+\)"),
        ("needs-binary.profraw", "--binary-file"),
        ("../memprof/raw.memprofraw", "MemProf"),
        ("../memprof/indexed.profdata", "MemProf"),
    ],
)
def test_message_names_file_cause_and_place(name, words, tmp_path):
    output = tmp_path / "out"
    output.write_text("old")
    lines = run("merge", FAULTS / name, "-o", output, status=1).err.splitlines()
    assert re.match(f"warning: {re.escape(str(FAULTS / name))}: .*{words}", lines[0])
    assert lines[1] == "error: no profile can be merged"
    assert lines[2] == "note: 1 of 1 inputs is bad"
    assert output.read_text() == "old"


@pytest.mark.parametrize("mode", ["all", "warn"])
@pytest.mark.parametrize("inputs", [(GOOD, HALF_BAD), (HALF_BAD, GOOD)])
def test_a_half_bad_input_adds_nothing(mode, inputs):
    result = run("merge", f"--failure-mode={mode}", *inputs)
    assert "halfbad" in result.err and result.stdout == merge(GOOD)


def test_a_damaged_name_in_an_indexed_profile_is_found_after_a_good_copy(tmp_path):
    good = TESTDATA / "expected/clang22-ir.profdata"
    (tmp_path / "bad").write_bytes(
        good.read_bytes().replace(b"_Z10make_blocki", b"_Z10make_blocky")
    )
    for inputs in ([good, tmp_path / "bad"], [tmp_path / "bad", good]):
        result = run("merge", "-j1", "--failure-mode=all", *inputs)
        assert "does not match its hash" in result.err and result.stdout == merge(good)


@pytest.mark.parametrize("nothing", ["", "# a comment\n\n"])
def test_mode_all_needs_an_input_that_is_good_and_not_empty(nothing, tmp_path):
    (tmp_path / "empty").write_text(nothing)
    run("merge", "--failure-mode=all", HALF_BAD, tmp_path / "empty", status=1)
    assert merged("--failure-mode=warn", HALF_BAD) == {}
    assert merged("--failure-mode=all", tmp_path / "empty") == {}


def test_empty_inputs_are_counted_in_one_warning(tmp_path):
    for name in "abc":
        (tmp_path / name).touch()
    result = run("merge", tmp_path, GOOD)
    assert result.stdout == merge(GOOD)
    assert re.fullmatch("warning: 3 of 4 inputs are empty.*\n", result.err)


@pytest.mark.parametrize("mode", ["any", "all", "warn"])
def test_a_missing_path_fails_every_mode(mode):
    result = run("merge", f"--failure-mode={mode}", GOOD, "nowhere", status=1)
    assert result.err == "error: nowhere: No such file or directory\n"


def test_continuous_mode_files_share_one_warning():
    result = run("merge", "--text", *runs("clang22-continuous-ir-values"))
    assert len(result.err.splitlines()) == 1 and "continuous mode" in result.err
    assert any(any(r.counts) for r in from_text(result.stdout).values())


@pytest.mark.parametrize(
    "other",
    [
        "clang22-frontend",
        "clang22-entry-first",
        "clang22-loop-entries",
        "clang22-temporal-block-coverage",
    ],
)
def test_kinds_do_not_mix_unless_allowed(other):
    inputs = runs("clang22-ir")[0], runs(other)[0]
    result = run("merge", "--failure-mode=warn", *inputs, status=1)
    assert all(str(path) in result.err for path in inputs) and not result.stdout
    assert (
        merged("--allow-mixed-kinds", *inputs).keys()
        == merged(inputs[0]).keys() | merged(inputs[1]).keys()
    )


def test_a_profile_without_records_has_no_kind(tmp_path):
    blank = write_text(tmp_path / "blank", {}, ":ir\n:entry_first")
    assert merge(blank, *runs("clang22-frontend")) == merge(*runs("clang22-frontend"))


def test_gpu_uniformity_data_is_refused_by_name(tmp_path):
    path = write_text(tmp_path / "p", {("only", 5): [7]})
    data = bytearray(merge("--for-llvm=23", path))
    data[data.index(b"only") + 4 + 32] = 8
    assert "GPU uniformity" in run("merge", "-", input=data, status=1).err


@pytest.mark.parametrize(
    "limit, status", [("1", 1), ("2", 0), ("19%", 1), ("20%", 0), ("20.5%", 0)]
)
def test_max_bad(limit, status):
    result = run("merge", f"--max-bad={limit}", *[GOOD] * 8, HALF_BAD, HALF_BAD, status=status)
    assert result.stdout == (b"" if status else merge(f"--weighted-input=8,{GOOD}"))
    assert ("more than --max-bad" in result.err) == bool(status)


@pytest.mark.parametrize("limit", ["-1", "1.5", "101%", "some", ""])
def test_max_bad_refuses_other_values(limit):
    assert "--max-bad" in run("merge", f"--max-bad={limit}", GOOD, status=1).err


def test_strict(tmp_path):
    (tmp_path / "empty").touch()
    large = write_text(tmp_path / "large", {("f", 1): [2**63]})
    for inputs in ([GOOD, tmp_path / "empty"], sorted(FAULTS.glob("mismatch-*")), [large, large]):
        run("merge", *inputs)
        result = run("merge", "--strict", *inputs, status=1)
        assert "--strict" in result.err and not result.stdout
    assert merge("--strict", GOOD) == merge(GOOD)


@pytest.mark.parametrize("form", ["--text", "--show-format=json"])
def test_show_refuses_an_empty_file(form):
    assert "empty raw profile file" in run("show", form, "-", input=b"", status=1).err


@pytest.mark.parametrize(
    "words",
    [
        ["--for-llvm=14", GOOD],
        ["--for-llvm=17", GOOD],
        ["--for-llvm=22", GOOD],
        runs("clang22-temporal"),
        [TESTDATA / "sample/inlined.prof"],
    ],
    ids=["buckets last", "ids last", "vtables last", "traces last", "samples"],
)
def test_a_second_profile_in_a_file_is_not_lost_silently(words):
    one = merge(*words)
    for junk in b"\n", b"uploaded\nby the job\nat noon\n":
        assert merge("-", input=one + junk) == merge("-", input=one)
    for second in one, GOOD.read_bytes(), gzip.compress(one), merge("--text", *words):
        result = run("merge", "-", input=one + second, status=1)
        assert re.search(rf"a second profile follows.*\(at offset {len(one)}\)", result.err)


def test_a_zstd_window_past_the_limit_is_named():
    frame = bytes.fromhex("28b52ffd 00 b0 010000")  # a window of 4 GiB, and one empty block
    assert "zstd window is too large" in run("merge", "-", input=frame, status=1).err


def test_debug_info_with_an_unended_string_is_refused():
    result = run("show", f"--debug-info={TESTDATA / 'fuzz/binary/unended-string'}", status=1)
    assert "the last string of .debug_str has no end" in result.err
