"""show: llvm-profdata's text, JSON and YAML, and the chart."""

import json

import pytest
import yaml
from names import named
from support import CALLS, MAX, SIZES, Record, merged, run, runs, write_text
from terminal import on_terminal


def documents(*arguments):
    """What --show-format gives, which must be the same data in JSON and in YAML."""
    data = json.loads(run("show", "--show-format=json", *arguments).stdout)
    assert yaml.safe_load(run("show", "--show-format=yaml", *arguments).stdout) == data
    return data["profiles"]


def test_summary_and_one_function(tmp_path):
    path = write_text(tmp_path / "p", {("f", 10): [4, 9, 0], ("g", 1): [5]}, header="")
    assert run("show", "--function=f", "--counts", "--topn=1", path).out == (
        "Counters:\n  f:\n    Hash: 0x000000000000000a\n    Counters: 3\n    Function count: 4\n"
        "    Block counts: [9, 0]\nInstrumentation level: Front-end\nFunctions shown: 1\n"
        "Total functions: 2\nMaximum function count: 5\nMaximum internal block count: 9\n"
        "Total number of blocks: 4\nTotal count: 18\n"
        "Top 1 functions with the largest internal block counts: \n  f, max count = 9\n"
    )


def test_long_output_and_top_list_stay_in_order(tmp_path):
    counts = {(f"function{i}", 1): [i * 7919 % 30011] for i in range(30000)}
    lines = run(
        "show", "--all-functions", "--topn=50", write_text(tmp_path / "p", counts)
    ).out.splitlines()
    assert [line[2:-1] for line in lines if line.startswith("  function") and line[-1] == ":"] == [
        n for n, _ in counts
    ]
    hottest = sorted(counts.items(), key=lambda item: -item[1][0])[:50]
    assert lines[-50:] == [f"  {name}, max count = {count}" for (name, _), [count] in hottest]


def test_several_files():
    paths = runs("clang22-ir")[:2]
    assert run("show", *paths).out == "".join(f"# ==> {p} <==\n{run('show', p).out}" for p in paths)
    assert documents(*paths) == documents(paths[0]) + documents(paths[1])


def test_the_output_cannot_be_the_input(tmp_path):
    path = write_text(tmp_path / "p", {("f", 1): [1]})
    assert "cannot be the same" in run("show", path, "-o", f"{tmp_path}/./p", status=1).err


def test_document_has_exact_counts_and_hex_hashes(tmp_path):
    record = Record([MAX - 2, 2**53 + 1], [255], {CALLS: [[("no", 3)]], SIZES: [[], [(8, 2)]]})
    path = write_text(tmp_path / "p", {("no", 2**63): record, ("1e3", 1): [0]})
    [profile] = documents("--topn=1", "--detailed-summary", path)
    assert (profile["path"], profile["format"], profile["flags"]) == (str(path), "text", ["ir"])
    assert profile["functions"] == [
        {
            "name": "no",
            "hash": "0x8000000000000000",
            "counts": [MAX - 2, 2**53 + 1],
            "bitmap": [255],
            "call_sites": [[{"name": "no", "name_hash": "0x4ab560c467b7a37f", "count": 3}]],
            "memop_sites": [[], [{"size": 8, "count": 2}]],
        },
        {"name": "1e3", "hash": "0x0000000000000001", "counts": [0]},
    ]
    assert profile["top"] == [{"name": "no", "max_count": MAX - 2}]
    assert profile["summary"]["functions"] == 2 and len(profile["summary"]["cutoffs"]) == 16
    assert [f["name"] for f in documents("--function=e3", path)[0]["functions"]] == ["1e3"]


def test_document_of_a_real_profile():
    path = runs("clang22-temporal")[0]
    [profile] = documents(path)
    assert (profile["format"], profile["version"]) == ("raw", 10)
    assert profile["binary_ids"][0] in run("show", "--binary-ids", path).out
    got = {(f["name"], int(f["hash"], 16)): f["counts"] for f in profile["functions"]}
    assert got == {key: record.counts for key, record in merged(path).items()}


@pytest.mark.parametrize(
    "name, text",
    [
        (b'"q\\\n\t\0\x1b\x7f', '"q\\\n\t\0\x1b\x7f'),
        ("é\u0085\u2028\ufeff\uffff😀".encode(), "é\u0085\u2028\ufeff\uffff😀"),
        (b"\xff\xc3(\xed\xa0\x80", "\\xff\\xc3(\\xed\\xa0\\x80"),
    ],
)
def test_document_is_valid_whatever_a_name_holds(name, text, tmp_path):
    assert documents(named(tmp_path, name))[0]["functions"][0]["name"] == text


@pytest.fixture
def skewed(tmp_path):
    counts = {("hot" + "x" * 200 + "end", 1): [500, 100], ("warm", 1): [300], ("never", 1): [0]}
    return write_text(tmp_path / "p", counts | {(f"cold{i}", 1): [1] for i in range(100)})


def test_chart_fits_one_screen_and_counts_the_few(skewed):
    lines = run("show", "--chart", skewed, env={"LC_ALL": "C"}).out.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80
    assert lines[0] == "103 functions, 102 with counts, 1000 counts in all"
    assert lines[2].startswith(" 60.00% " + "#" * 20 + " hotx") and lines[2].endswith("xend")
    assert lines[3] == " 30.00% " + "#" * 10 + " " * 11 + "warm"
    assert [line.split()[4] for line in lines[-3:]] == ["1", "2", "92"]


def test_chart_has_colour_only_on_a_terminal_that_wants_it(skewed):
    words = ["show", "--chart", skewed]
    assert "\x1b[36m█" in on_terminal(*words, env={"LC_ALL": "C.UTF-8"})
    assert "\x1b" not in on_terminal(*words, env={"NO_COLOR": "1"}) + run(*words).out
    assert "\x1b" not in on_terminal(*words, "--color=false")
    lines = on_terminal(*words, env={"NO_COLOR": "1"}, size=(12, 60)).splitlines()
    assert len(lines) < 12 and max(map(len, lines)) == 60
