"""show and overlap on sample profiles."""

import json

import pytest
import yaml
from samples import DATA, Function, save, to_gcov
from support import merge, run

INLINED, PROBES = DATA / "inlined.prof", DATA / "probes.prof"


def test_function_is_found_by_name_context_or_hash():
    assert run("show", "--function=parse", PROBES).out == (
        "Function: parse: CFG checksum 281479271677951\n900, 900, 1 sampled lines\n"
        "Samples collected in the function's body {\n  1: 900\n}\n"
        "No inlined callsites in this function\n")
    assert ": 9, 3, " in run("show", "--function=worker:5 @ parse", DATA / "contexts.prof").out
    hashed = merge("--use-md5", INLINED)
    assert ": 2100, 700, " in run("show", "--function=parse", "-", input=hashed).out


def test_json_and_yaml_hold_the_same():
    functions = json.loads(run("show", "--json", PROBES).out)
    assert functions[0]["body"][1] == {
        "line": 2, "samples": 900, "calls": [{"function": "parse", "samples": 900}]}
    assert functions[0]["callsites"][0]["samples"][0]["name"] == "route"
    assert yaml.safe_load(run("show", "--show-format=yaml", PROBES).out) == functions


def test_several_files_make_one_document():
    profiles = json.loads(run("show", "--json", PROBES, INLINED).out)["profiles"]
    assert [each["path"] for each in profiles] == [str(PROBES), str(INLINED)]
    assert profiles[1]["functions"] == json.loads(run("show", "--json", INLINED).out)


def test_names_cannot_forge_lines():
    name = "f\n\x1b[2J"
    content = to_gcov([(name, Function(1, 1, {(1, 0): 1}))])
    text = run("show", "--hot-func-list", "-", input=content).out
    assert text.count(r"f\x0a\x1b[2J") == 2 and "\x1b" not in text
    assert json.loads(run("show", "--json", "-", input=content).out)[0]["name"] == name


def test_summary_takes_other_cutoffs():
    text = run("show", "--detailed-summary", "--detailed-summary-cutoffs=500000", PROBES).out
    assert text.endswith("Total count: 5840\nDetailed summary:\n1 blocks (25.00%) with count >= "
                         "4000 account for 50% of the total counts.\n")


def test_chart_names_the_hottest_first():
    text = run("show", "--chart", INLINED).out
    assert text.index("serve") < text.index("parse")


def test_overlap_figures(tmp_path):
    base = save(tmp_path / "base", "f:100:0\n 1: 75\n 2: 25\n")
    test = save(tmp_path / "test", "f:100:0\n 1: 25\n 2: 25\ng:50:0\n 1: 50\n")
    program = json.loads(run("overlap", "--show-format=json", base, test).out)["program"]
    assert program["similarity_percent"] == pytest.approx(100 * 0.75 * 0.5 * 0.75)
    assert program["sample_overlap_percent"] == pytest.approx(100 * 50 / 150)
    assert program["functions"] == {"shared": 1, "only_in_base": 0, "only_in_test": 1}
    run("overlap", "--fail-under=28", base, test)
    run("overlap", "--fail-under=29", base, test, status=1)


def test_overlap_matches_hashes_with_symbols(tmp_path):
    hashed = save(tmp_path / "hashed", merge("--use-md5", INLINED))
    assert "similarity: 100.000%" in run("overlap", INLINED, hashed).out


def test_overlap_refuses_other_kinds():
    assert "cannot compare probe-based" in run("overlap", INLINED, PROBES, status=1).err
