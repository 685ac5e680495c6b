"""check, and --report for it and for merge."""

import json
import shutil

import pytest
import yaml
from support import FAULTS, merged, run, runs, write_text

RAW = runs("clang22-ir")


@pytest.fixture
def folder(tmp_path):
    inputs = tmp_path / "in"
    inputs.mkdir()
    for name, source in {"a": RAW[0], "b": RAW[1], "old": runs("clang9-ir")[0]}.items():
        shutil.copyfile(source, inputs / name)
    (inputs / "cut").write_bytes(RAW[2].read_bytes()[:1000])
    (inputs / "empty").touch()
    return inputs


def report_of(tmp_path, *arguments, status=0):
    """The report, which must be the same data in JSON and in YAML."""
    for name in ("report.json", "report.yml"):
        run(*arguments, f"--report={tmp_path / name}", status=status)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (tmp_path / "report.yml").read_text().startswith("---")
    assert yaml.safe_load((tmp_path / "report.yml").read_text()) == report
    assert report["success"] == (status == 0) == (report["error"] is None)
    return report


def build_id(path):
    return run("show", "--binary-ids", path).out.split()[-1]


def test_check_lists_faults_and_sums_up(folder):
    lines = run("check", "-j2", folder, status=1).out.splitlines()
    assert lines[0].startswith(f"{folder}/cut: bad: invalid instrumentation profile data")
    assert [" ".join(line.split()) for line in lines[1:]] == [
        f"{folder}/empty: empty",
        "5 inputs: 3 ok, 1 empty, 1 bad",
        "By format:",
        "2 raw version 10",
        "1 raw version 4",
        "By binary:",
        "1 (no build id)",
        f"2 {build_id(RAW[0])}",
    ]
    (folder / "cut").unlink()
    run("check", "-f", "-", input=f"{folder}\n".encode())


def test_check_goes_on_after_a_missing_path():
    out = run("check", "nowhere", RAW[0], status=1).out
    assert out.startswith("nowhere: bad: No such file or directory\n2 inputs: 1 ok")


def test_report_of_check(folder, tmp_path):
    report = report_of(tmp_path, "check", folder, status=1)
    assert [i["status"] for i in report["inputs"]] == ["ok", "ok", "bad", "empty", "ok"]
    assert report["output"] is None


def test_report_of_a_merge(folder, tmp_path):
    output = tmp_path / "out"
    report = report_of(
        tmp_path, "merge", "--max-bad=1", f"--weighted-input=3,{folder}", "-o", output
    )
    assert report["inputs"][0] == {
        "path": f"{folder}/a",
        "status": "ok",
        "reason": None,
        "format": "raw",
        "version": 10,
        "weight": 3,
        "binary_ids": [build_id(RAW[0])],
    }
    assert "offset" in report["inputs"][2]["reason"]
    counts = [record.counts for record in merged(output).values()]
    assert report["output"] == {
        "path": str(output),
        "format": "indexed",
        "version": 12,
        "summary": {
            "functions": len(counts),
            "counters": sum(map(len, counts)),
            "total_count": sum(map(sum, counts)),
            "max_count": max(map(max, counts)),
        },
    }


def test_report_lists_every_conflict_and_overflow_of_a_failed_merge(tmp_path):
    first = write_text(
        tmp_path / "first", {(f"f{i}", 1): [5] for i in range(30)} | {("big", 1): [2**63]}
    )
    second = write_text(
        tmp_path / "second", {(f"f{i}", 1): [1, 1] for i in range(30)} | {("big", 1): [2**63]}
    )
    report = report_of(tmp_path, "merge", "--strict", first, second, status=1)
    assert {(c["function"], c["path"]) for c in report["conflicts"]} == {
        (f"f{i}", str(second)) for i in range(30)
    }
    assert report["overflows"] == [
        {"function": "big", "path": str(first), "reason": "counter overflow"}
    ]
    assert report["output"] is None


def test_report_when_a_path_is_missing(tmp_path):
    report = report_of(tmp_path, "merge", RAW[0], 'no "such"\n', status=1)
    assert [(i["path"], i["status"]) for i in report["inputs"]] == [
        (str(RAW[0]), "skipped"),
        ('no "such"\n', "bad"),
    ]


def test_a_report_in_the_walked_directory_is_no_input(tmp_path):
    shutil.copyfile(RAW[0], tmp_path / "run")
    for _ in range(2):
        run("check", tmp_path, "--report", tmp_path / "report")
    assert len(json.loads((tmp_path / "report").read_text())["inputs"]) == 1


def test_a_report_overwrites_neither_an_input_nor_the_output(tmp_path):
    good = shutil.copyfile(FAULTS / "good.profraw", tmp_path / "good")
    run("merge", good, "--report", good, status=1)
    run("merge", good, "--report", good, "--max-bad=x", status=1)
    run("merge", good, "--report", f"{tmp_path}/./new", "-o", tmp_path / "new", status=1)
    assert (
        good.read_bytes() == (FAULTS / "good.profraw").read_bytes()
        and not (tmp_path / "new").exists()
    )
