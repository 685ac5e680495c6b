"""Each allocation fails in turn: alone, or with all later ones."""

import errno
import itertools
import json
import os
import shutil

import pytest
from support import ALL, EMULATED, FAULTS, SANITIZED, TESTDATA, flags, run, runs, takes_inputs

CORPUS = TESTDATA / "fuzz"
OLD = CORPUS / "indexed/good-13"
# A file that is skipped for lack of memory would be a silent miscount.
MERGE = ["merge", "--failure-mode=warn", "-o", "out"]


def correlated(case):
    return [*MERGE, "-j1", *flags(case), *runs(case)]


SAMPLES = CORPUS / "sample_extbinary"
COMMANDS = {
    "samples": [*MERGE, "-j1", "-r", "renames", "--split-layout", "--function=.",
                SAMPLES / "good-split", SAMPLES / "good-hashed", CORPUS / "sample_gcc/good-alias"],
    "probes": [*MERGE, "-j1", "--text", "--convert-sample-profile-layout=flat",
               SAMPLES / "good-compressed", CORPUS / "sample_text/good-conflict"],
    "contexts": [*MERGE, "-j1", "--sample-merge-cold-context", "--compress-all-sections",
                 "--convert-sample-profile-layout=nest", SAMPLES / "good-contexts"],
    "supplement": [*MERGE, "-j1", f"--supplement-instr-with-sample={SAMPLES / 'good-hashed'}", OLD],
    "show samples": ["show", "-o", "out", "--detailed-summary", "--hot-func-list",
                     "--show-prof-sym-list", SAMPLES / "good-split", SAMPLES / "good-contexts"],
    "overlap samples": ["overlap", "-o", "out", "--value-cutoff=0", SAMPLES / "good-split",
                        SAMPLES / "good-hashed"],
    "raw": [*MERGE, "-j1", "--keep-vtable-symbols", *(CORPUS / "raw" / f"good-{name}" for name in
            ["4", "10", "10", "temporal", "library", "continuous"])],
    "in place": [*MERGE, "-j1", "out", CORPUS / "text/good-traces", FAULTS / "halfbad.profraw"],
    "lists and text": [*MERGE, "@words", "--text", "-r", "renames", "-f", "list"],
    "filter": [*MERGE, "-j1", "--function=^f", "--no-function=g$", OLD],
    "threads": [*MERGE, "-j3", *runs("clang22-vtable"), *runs("indexed22-vtable")],
    "binary": correlated("clang22-correlate-binary-mcdc"),
    "debug info": correlated("clang22-correlate-debug-info"),
    "compressed": [*MERGE, "-j1", CORPUS / "compressed"],
    "manifest": [*MERGE, "-j1", "--manifest=mix.yaml"],
    "update": [*MERGE, "-j1", "--update", "runs"],
    "update as text": [*MERGE, "-j1", "--update", "--text", "--no-function=g$", "runs"],
    "front end": [*MERGE, "-j1", *runs("clang22-coverage"), FAULTS / "mismatch-2.proftext",
                  "--allow-mixed-kinds"],
    "overlap": ["overlap", "-o", "out", "--function=f", OLD, CORPUS / "raw/good-temporal"],
    "show json": ["show", "-o", "out", "--show-format=json", "--all-functions", "--counts", OLD],
    "show yaml": ["show", "-o", "out", "--show-format=yaml", "--all-functions", "--counts", OLD],
    "show": ["show", "-o", "out", "--all-functions", "--counts", "--ic-targets", "--show-vtables",
             "--topn=2", "--detailed-summary", "--binary-ids", "--temporal-profile-traces",
             CORPUS / "raw/good-temporal", OLD, CORPUS / "text/good-traces"],
}
# libdw 0.188 does not check some of its allocations. All that can hold there is the old output.
USES_LIBDW = "debug info"
# Starting the program takes long on these.
STRIDE = 11 if EMULATED or (SANITIZED and not ALL) else 1


@pytest.fixture(params=["", "+"], ids=["once", "lasting"])
def lasting(request):
    return request.param


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "runs").mkdir()
    shutil.copy(CORPUS / "raw/good-11", tmp_path / "runs")
    (tmp_path / "words").write_text("-j1 --weighted-input=2,runs")
    (tmp_path / "renames").write_text("g h\n")
    (tmp_path / "list").write_text(f"3,{CORPUS / 'text/good-values'}\n")
    (tmp_path / "mix.yaml").write_text(
        f"inputs:\n- {{path: runs/good-*, share: 60}}\n- {{path: '{OLD}', share: 40}}\n"
    )
    shutil.copy(OLD, tmp_path / "out")
    return tmp_path


def struck_runs(faulty, words, folder, lasting, prepare=lambda: None):
    for nth in itertools.count(1, STRIDE if ALL or not lasting else max(STRIDE, 5)):
        prepare()
        result = faulty.run(words, folder, malloc=f"{nth}{lasting}:{errno.ENOMEM}")
        if not result.strikes:
            assert nth > 1
            return
        yield result, f"allocation {nth}: status {result.returncode}: {result.err}"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_result_is_right_or_the_old_one_stays(name, lasting, folder, faulty):
    out, files = folder / "out", sorted(os.listdir(folder))
    run(*COMMANDS[name], cwd=folder)
    expected, old, failures = out.read_bytes(), OLD.read_bytes(), 0
    assert expected != old
    for result, context in struck_runs(faulty, COMMANDS[name], folder, lasting,
                                       lambda: out.write_bytes(old)):
        assert out.read_bytes() == (old if result.returncode else expected), context
        is_explained = result.returncode == 1 and "memory" in result.err
        assert not result.returncode or is_explained or name == USES_LIBDW, context
        assert sorted(os.listdir(folder)) == files, context
        failures += is_explained
    assert failures


@pytest.mark.parametrize(
    "words, trouble",
    [(["check", "-j1", "runs", OLD], 1), (["diff", OLD, CORPUS / "raw/good-library"], 2),
     (["show", "--chart", OLD], 1)],
    ids=["check", "diff", "chart"],
)
def test_what_is_printed_is_right_or_the_status_says_so(words, trouble, lasting, folder, faulty,
                                                        monkeypatch):
    # Where a locale cannot be loaded, the chart is rightly drawn in ASCII.
    monkeypatch.setenv("LC_ALL", "C")
    expected = run(*words, cwd=folder, status=None)
    assert expected.stdout and expected.returncode < trouble
    for result, context in struck_runs(faulty, words, folder, lasting):
        if (result.returncode, result.stdout) != (expected.returncode, expected.stdout):
            assert result.returncode == trouble and "memory" in result.err, context


@takes_inputs
def test_a_repeat_of_a_failed_update_counts_each_run_once(lasting, folder, faulty):
    words = [*MERGE, "-j1", "--update", "--remove-inputs", "--report=report.json", "runs"]
    run("merge", "--update", "runs", "-o", "out", cwd=folder)
    expected = (folder / "out").read_bytes()

    def prepare():
        shutil.copy(OLD, folder / "out")
        shutil.copy(CORPUS / "raw/good-11", folder / "runs")

    for result, context in struck_runs(faulty, words, folder, lasting, prepare):
        if result.returncode:
            assert result.returncode == 1 and "memory" in result.err, context
            run(*words, cwd=folder)
        assert (folder / "out").read_bytes() == expected, context
        assert not os.listdir(folder / "runs"), context
        assert json.loads((folder / "report.json").read_text())["success"], context
