"""overlap, for instrumentation profiles."""

import json

import pytest
import yaml
from stored import ours_and_stored
from support import (
    CALLS, FAULTS, MAX, SIZES, TESTDATA, UNKNOWN, Record, run, runs, to_text, write_text,
)

TWO_PASSES = TESTDATA / "expected/indexed22-csir-plus-ir.profdata"
BASE = {
    ("hot", 1): Record([60, 20], values={CALLS: [[("hot", 3), ("cold", 1)]]}),
    ("cold", 2): [10],
    ("edited", 3): [10],
    ("idle", 4): [0],
}
TEST = {
    ("hot", 1): Record([50, 50], values={CALLS: [[("cold", 5), ("hot", 5)]]}),
    ("cold", 2): [20],
    ("edited", 9): [30],
    ("idle", 9): [0],
    ("new", 5): [50],
}


@pytest.fixture
def pair(tmp_path):
    return write_text(tmp_path / "base", BASE), write_text(tmp_path / "test", TEST)


def document(*words):
    return json.loads(run("overlap", "--show-format=json", *words).out)


def compare(folder, base, test, *words):
    return document(write_text(folder / "base", base), write_text(folder / "test", test), *words)


def test_text(pair):
    assert run("overlap", "--function=col", *pair).out == f"""\
Function level:
  Function: cold (Hash=2)
  # of edge counters overlap: 1
  Edge profile overlap: 100.000%
  Edge profile base count sum: 10
  Edge profile test count sum: 20
Profile overlap information for base_profile: {pair[0]} and test_profile: {pair[1]}
Program level:
  # of functions overlap: 3
  # of functions mismatch: 1
  # of functions only in test_profile: 1
  Edge profile overlap: 55.000%
  Mismatched count percentage (Edge): 15.000%
  Percentage of Edge profile only in test_profile: 25.000%
  Edge profile base count sum: 100
  Edge profile test count sum: 200
  IndirectCall profile overlap: 75.000%
  Mismatched count percentage (IndirectCall): 0.000%
  Percentage of IndirectCall profile only in test_profile: 0.000%
  IndirectCall profile base count sum: 4
  IndirectCall profile test count sum: 10
"""


@pytest.mark.parametrize("options", ["", "--value-cutoff=0", "-value-cutoff 500 -function=area"])
@pytest.mark.parametrize(
    "case",
    ["clang22-ir", "clang22-vtable", "clang22-frontend", "clang22-edited-source",
     "clang22-shared-lib-ir", "clang22-single-byte", "clang22-mcdc", "clang22-temporal",
     "indexed9-frontend", "indexed22-csir-plus-ir"],
)
def test_text_is_that_of_llvm_22(case, options):
    words = ["overlap", *options.split(), runs(case)[0], runs(case)[-1]]
    ours, theirs = ours_and_stored(*words)
    assert ours == theirs != ""


@pytest.mark.parametrize("case", ["clang22-csir", "indexed22-csir-plus-ir"])
def test_context_sensitive_text_is_that_of_llvm_22(case):
    words = ["overlap", "--cs", "--value-cutoff=0", runs(case)[0], runs(case)[-1]]
    ours, theirs = ours_and_stored(*words)
    assert ours == theirs != ""


@pytest.mark.parametrize("form, load", [("json", json.loads), ("yaml", yaml.safe_load)])
def test_document(pair, form, load):
    assert load(run("overlap", f"--show-format={form}", "--value-cutoff=50", *pair).out) == {
        "family": "instrumentation",
        "base": str(pair[0]),
        "test": str(pair[1]),
        "functions": [{
            "name": "hot",
            "hash": "0x0000000000000001",
            "counters": 2,
            "edges": {"overlap_percent": 75, "base_sum": 80, "test_sum": 100},
            "call_targets": {"overlap_percent": 75, "base_sum": 4, "test_sum": 10},
        }],
        "program": {
            "shared_functions": 3,
            "mismatched_functions": 1,
            "only_in_test_functions": 1,
            "edges": {"overlap_percent": 55, "mismatched_percent": 15, "only_in_test_percent": 25,
                      "base_sum": 100, "test_sum": 200},
            "call_targets": {"overlap_percent": 75, "mismatched_percent": 0,
                             "only_in_test_percent": 0, "base_sum": 4, "test_sum": 10},
        },
        "overlap_percent": 55,
    }


def test_sums_are_exact_and_never_wrap(tmp_path):
    result = compare(tmp_path, {("f", 1): [2**60, 1]}, {("f", 1): [2**63, 2**63]})
    edges = result["program"]["edges"]
    assert (edges["base_sum"], edges["test_sum"]) == (2**60 + 1, MAX)


def test_pseudo_counts_are_not_counts(tmp_path):
    records = {("label", 1): [MAX, 0], ("f", 1): [7]}
    result = compare(tmp_path, records, records)
    assert (result["overlap_percent"], result["program"]["edges"]["base_sum"]) == (100, 7)


@pytest.mark.parametrize("other", [[1, 1], Record([1], values={SIZES: [[]]})])
def test_another_shape_is_a_mismatch(tmp_path, other):
    result = compare(tmp_path, {("f", 1): [1]}, {("f", 1): other})
    assert (result["overlap_percent"], result["program"]["mismatched_functions"]) == (0, 1)


def test_hashes_of_one_name_are_compared_apart(tmp_path):
    records = [(("f", hash), [hash]) for hash in range(1, 50)]
    assert compare(tmp_path, dict(records), dict(records[::-1]))["overlap_percent"] == 100


def test_unknown_targets_pair_largest_with_largest(tmp_path):
    base, test = (
        {("f", 1): Record([1], values={CALLS: [[(UNKNOWN, count) for count in counts]]})}
        for counts in ([1, 9], [9, 1])
    )
    assert compare(tmp_path, base, test)["program"]["call_targets"]["overlap_percent"] == 100


def test_a_function_that_the_base_repeats_is_added_up(tmp_path):
    def record(counts, *site):
        return Record(counts, values={SIZES: [[], site]})

    between = {("g", 1): record([4], (1, 2))}
    base = tmp_path / "base"
    base.write_text(to_text({("f", 1): record([1, 0], (8, 1), (4, 2))} | between)
                    + to_text({("f", 1): record([2, 5], (8, 3))}, header=""))
    test = write_text(tmp_path / "test", between | {("f", 1): record([3, 5], (8, 4), (4, 2))})
    program = document(base, test)["program"]
    assert program["edges"]["overlap_percent"] == program["memop_sizes"]["overlap_percent"] == 100


@pytest.mark.parametrize("options", [[], ["--cs"]])
def test_only_llvms_text_counts_in_the_other_pass(options):
    words = [*options, TWO_PASSES, TWO_PASSES]
    assert "other pass" in run("overlap", *words).err
    assert document(*words)["overlap_percent"] == 100
    judged = run("overlap", "--fail-under=100", *words)
    assert "Edge profile overlap: 100.000%" in judged.out and judged.err == ""


def test_fail_under(pair, tmp_path):
    assert run("overlap", "--fail-under=55", *pair).err == ""
    result = run("overlap", "--fail-under=55.01", *pair, "-o", tmp_path / "out", status=1)
    assert "55.000%" in result.err and "--fail-under=55.01" in result.err
    assert (tmp_path / "out").read_text() == run("overlap", *pair).out


@pytest.mark.parametrize("percent", ["-1", "101", "nan", "most"])
def test_fail_under_takes_a_percentage(pair, percent):
    result = run("overlap", f"--fail-under={percent}", *pair, status=1)
    assert "fail-under option" in result.err and result.out == ""


def test_a_profile_that_never_ran_overlaps_with_nothing(pair, tmp_path):
    idle = write_text(tmp_path / "idle", {("cold", 2): [0]})
    for files in ([idle, pair[1]], [pair[0], idle]):
        result = run("overlap", "--value-cutoff=0", *files)
        assert result.out == f"Sum of edge counts for profile {idle} is 0.\n"
        run("overlap", "--fail-under=0.1", *files, status=1)


def test_a_pipe_serves_as_either_profile(pair):
    assert json.loads(
        run("overlap", "--show-format=json", pair[0], "-", input=pair[1].read_bytes()).out
    )["overlap_percent"] == 55


def test_names_cannot_drive_the_terminal(tmp_path):
    profile = write_text(tmp_path / "in", {("first", 1): [1] * 999, ("a\x1b[2Jb", 1): [1]})
    assert "Function: a\\x1b[2Jb (" in run("overlap", "--function=a", profile, profile).out


def test_one_profile_of_each_family_is_refused(pair, tmp_path):
    sample = tmp_path / "sample"
    sample.write_text("main:10:1\n 1: 10\n")
    for files in ([sample, pair[0]], [pair[0], sample]):
        message = run("overlap", *files, status=1).err
        assert f"sample profile {sample} with the instrumentation profile {pair[0]}" in message
    assert f"{sample}: this is a sample" in run("overlap", "--instr", sample, sample, status=1).err


@pytest.mark.parametrize(
    "bad", [FAULTS / "halfbad.profraw", FAULTS / "needs-binary.profraw", "/dev/null", "missing"]
)
def test_a_bad_profile_is_named_and_the_old_output_stays(pair, tmp_path, bad):
    output = tmp_path / "out"
    output.write_text("old")
    for files in ([bad, pair[0]], [pair[0], bad]):
        assert f"error: {bad}: " in run("overlap", *files, "-o", output, status=1).err
    assert output.read_text() == "old"


def test_it_takes_two_files(pair):
    assert "two files" in run("overlap", pair[0], status=1).err


def test_the_output_cannot_replace_a_profile(pair):
    assert "would replace" in run("overlap", *pair, "-o", pair[1], status=1).err
    assert pair[1].read_text() == to_text(TEST)
