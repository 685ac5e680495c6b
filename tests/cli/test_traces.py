"""Temporal traces: all up to the reservoir's size, and a uniform sample past it."""

import json

from support import merge, run, runs


def traces(profile):
    [shown] = json.loads(run("show", "--json", "-", input=profile).stdout)["profiles"]
    return shown["traces_seen"], [(t["weight"], t["functions"]) for t in shown["traces"]]


def write(path, weights, seen=None):
    """Traces that can be told apart by their weights."""
    lines = [":ir", ":temporal_prof_traces", len(weights), seen or len(weights)]
    lines += [line for weight in weights for line in (weight, "a, b")]
    path.write_text("\n".join(map(str, [*lines, "a", 1, 1, 1, "b", 1, 1, 1])))
    return path


def test_traces_follow_input_order_whatever_the_threads(tmp_path):
    paths = [write(tmp_path / f"{i}", [i]) for i in (3, 1, 2)]
    assert traces(merge("-j3", *paths)) == (3, [(w, ["a", "b"]) for w in (3, 1, 2)])


def test_only_a_raw_trace_takes_the_weight(tmp_path):
    raw, text = runs("clang22-temporal")[0], write(tmp_path / "text", [2])
    _, found = traces(merge(f"--weighted-input=5,{raw}", f"--weighted-input=5,{text}"))
    assert [weight for weight, _ in found] == [5, 2]
    assert "main" in found[0][1]


def test_traces_are_cut_to_length(tmp_path):
    path = write(tmp_path / "p", [1])
    assert traces(merge("--temporal-profile-max-trace-length=1", path)) == (1, [(1, ["a"])])
    assert traces(merge("--temporal-profile-max-trace-length=0", path)) == (0, [])


def test_the_sample_is_spread_over_all_inputs_and_seeded(tmp_path):
    paths = [write(tmp_path / f"{i}", range(50 * i + 1, 50 * i + 51)) for i in range(40)]
    outputs = {
        merge("--temporal-profile-trace-reservoir-size=400", f"-j{j}", *paths) for j in (1, 7)
    }
    assert len(outputs) == 1
    seen, found = traces(outputs.pop())
    assert (seen, len(found)) == (2000, 400)
    for quarter in range(4):
        assert 70 < sum((weight - 1) // 500 == quarter for weight, _ in found) < 130


def test_a_sample_stands_for_all_that_it_has_seen(tmp_path):
    many = write(tmp_path / "many", range(1, 401), seen=3600)
    few = write(tmp_path / "few", range(401, 801))
    seen, found = traces(merge("--temporal-profile-trace-reservoir-size=400", many, few))
    assert seen == 4000
    assert 20 < sum(weight > 400 for weight, _ in found) < 60


def test_text_names_only_functions_in_a_trace(tmp_path):
    header = [":ir", ":temporal_prof_traces", 1, 1, 1, "a,table,a"]
    vtable_site = [1, 2, 1, 1, "table:5"]
    path = tmp_path / "p"
    path.write_text("\n".join(map(str, [*header, "a", 1, 1, 1, *vtable_site])))
    lines = merge("--text", "--keep-vtable-symbols", path).splitlines()
    assert b"a,,a," in lines
    assert b"table:5" in lines
