"""order, on traces written as text."""

import hashlib
import os
import random

import pytest
from support import FAULTS, TESTDATA, call, reference, run, to_text

PAGE = 32  # functions


def write_traces(folder, traces, weights=None):
    lines = [":ir", ":temporal_prof_traces", len(traces), len(traces)]
    for weight, trace in zip(weights or [1] * len(traces), traces):
        lines += [weight, ",".join(trace)]
    records = {(name, 1): [1] for trace in traces for name in trace}
    path = folder / "traces.proftext"
    path.write_text(to_text(records, header="\n".join(map(str, lines))))
    return path


def names(*words, **options):
    return [line for line in run("order", *words, **options).out.splitlines() if line[0] != "#"]


def pages(order, trace):
    return len({order.index(name) // PAGE for name in trace})


def family(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


def test_one_trace_keeps_its_order(tmp_path):
    trace = family("f", 300)
    assert names(write_traces(tmp_path, [trace])) == trace


def test_header_and_local_names(tmp_path):
    profile = write_traces(tmp_path, [["main", "a.c;helper"], ["main", "unseen", "a.c;helper"]])
    lines = run("order", profile, "--num-test-traces=1").out.splitlines()
    assert lines.pop(2).startswith("# Warning: Mach-O may prefix symbols")
    assert lines == ["# Ordered 2 functions",
                     "# Total area under the page fault curve: 2.000000e+00",
                     "main", "# a.c", "helper"]


@pytest.mark.parametrize("options", [[], ["--num-test-traces=1"]])
def test_same_lines_as_llvm_22(options):
    words = ["order", *options, TESTDATA / "expected/clang22-temporal.profdata"]
    ours, theirs = run(*words).out.splitlines(), call(reference(), *words).out.splitlines()
    assert ours[:2] == theirs[:2] and sorted(ours) == sorted(theirs)


def test_functions_that_run_together_share_pages(tmp_path):
    # The first trace interleaves all features, so only partitioning can tell them apart.
    features = [family(f"{letter}_", PAGE) for letter in "abcd"]
    everything = [name for row in zip(*features) for name in row]
    order = names(write_traces(tmp_path, [everything, *features, *features]))
    assert sorted(order) == sorted(everything)
    assert [pages(order, feature) for feature in features] == [1] * len(features)


@pytest.mark.parametrize("heavy", [0, 1])
@pytest.mark.parametrize("weight", [50, 2**64 - 1])
def test_a_heavier_trace_has_its_way(tmp_path, heavy, weight):
    functions = family("f", 2 * PAGE)
    rivals = [functions[:PAGE], functions[::2]]
    weights = [1, 1, 1]
    weights[heavy] = weight
    order = names(write_traces(tmp_path, [*rivals, functions], weights))
    assert (pages(order, rivals[heavy]), pages(order, rivals[1 - heavy])) == (1, 2)


def test_area_sums_the_pages_touched_after_each_call(tmp_path):
    trace = family("f", 3 * PAGE)
    profile = write_traces(tmp_path, [trace, ["f0", "f95", "f1", "f40"], ["f64"]])
    assert f"curve: {1 + 2 + 2 + 3 + 1:e}\n" in run("order", profile, "--num-test-traces=2").out


def test_same_order_on_any_number_of_processors_and_any_host(tmp_path):
    chance, functions = random.Random(1), family("f", 3000)
    traces = [[name for name in functions if chance.random() < 0.2] for _ in range(20)]
    profile = write_traces(tmp_path, [sorted(t, key=lambda _: chance.random()) for t in traces])
    one = {min(os.sched_getaffinity(0))}
    order = names(profile)
    assert order == names(profile, preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert sorted(order) == sorted({name for trace in traces for name in trace})
    assert hashlib.sha256(" ".join(order).encode()).hexdigest()[:16] == "6bcf773509295af4"


def test_filters(tmp_path):
    profile = write_traces(tmp_path, [["main", "parse_a", "log", "parse_b"]])
    assert names(profile, "--function=^parse") == ["parse_a", "parse_b"]
    assert names(profile, "--no-function=^parse") == ["main", "log"]
    assert names(profile, "--function=^parse", "--no-function=a$") == ["parse_b"]
    assert run("order", profile, "--function=nothing").out.startswith("# Ordered 0 functions\n")
    assert run("order", profile, "--function=(", status=1).out == ""


def test_a_function_comes_once(tmp_path):
    assert names(write_traces(tmp_path, [["a", "b", "a", "c", "b"]])) == ["a", "b", "c"]


def test_a_function_that_the_profile_no_longer_names_is_left_out(tmp_path):
    profile = tmp_path / "cut.profdata"
    run("merge", write_traces(tmp_path, [["a", "b", "c"]]), "--no-function=b", "-o", profile)
    assert run("order", profile).out.splitlines()[2:] == ["a", "c"]


def test_some_traces_must_be_left_to_order(tmp_path):
    result = run("order", write_traces(tmp_path, [["a"]]), "--num-test-traces=1", status=1)
    assert "must be smaller than the total number of traces: expected: < 1, actual: 1" in result.err


def test_a_profile_without_traces_gets_a_warning():
    result = run("order", TESTDATA / "expected/clang22-ir.profdata")
    assert result.out.startswith("# Ordered 0 functions\n") and "no temporal traces" in result.err


@pytest.mark.parametrize("bad", [FAULTS / "halfbad.profraw", "/dev/null", "missing"])
def test_a_bad_profile_is_named_and_the_old_output_stays(tmp_path, bad):
    output = tmp_path / "out"
    output.write_text("old")
    assert f"error: {bad}: " in run("order", bad, "-o", output, status=1).err
    assert output.read_text() == "old"


def test_the_output_cannot_replace_the_profile(tmp_path):
    profile = write_traces(tmp_path, [["a"]])
    assert "would replace" in run("order", profile, "-o", profile, status=1).err
    assert names(profile) == ["a"]
