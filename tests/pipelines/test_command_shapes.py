"""The commands of well-known build systems, typed as they type them, through a link."""

import shutil
from pathlib import Path

import pytest
from stored import stored
from support import PROFMERGE, TESTDATA, call, merged, reference, runs, unordered

CASE = "clang22-coverage"
INPUTS = ["runs/0.profclangr", "runs/1.profclangr", "runs/2.profclangr"]
LIST = "".join(f"{path}\n" for path in INPUTS)
MERGES = {
    "chromium-one": f"merge -o out --sparse {INPUTS[0]}",
    "chromium-list": "merge -o out -sparse=true -f list",
    "rustc": "merge -o out runs",
    "cargo-llvm-cov": "merge -sparse -f list -o out -failure-mode=all",
    "grcov": "merge -f - -sparse -o out",
    "cpython": f"merge -output=out {' '.join(INPUTS)}",
    "bazel": f"merge -output out {' '.join(INPUTS)}",
    "oss-fuzz": f"merge -j=1 -sparse {' '.join(INPUTS)} -o out",
}


@pytest.fixture
def link(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs").mkdir()
    for profile, path in zip(runs(CASE), INPUTS):
        shutil.copy(profile, path)
    Path("list").write_text(LIST)
    Path("llvm-profdata").symlink_to(PROFMERGE)
    return tmp_path / "llvm-profdata"


@pytest.mark.parametrize("pipeline", MERGES)
def test_merge(link, pipeline):
    command = MERGES[pipeline]
    result = call(link, *command.split(), input=LIST.encode())
    assert result.out == "" and "warning" not in result.err
    expected = TESTDATA / f"expected/{CASE}.profdata"
    whole = merged(INPUTS[0] if pipeline == "chromium-one" else expected)
    ran = {key: record for key, record in whole.items() if any(record.counts)}
    assert ran != whole
    assert merged("out") == (ran if "sparse" in command else whole)


@pytest.mark.parametrize("pipeline", MERGES)
def test_merge_writes_the_bytes_of_llvm_22(link, pipeline):
    call(reference(), *MERGES[pipeline].split(), input=LIST.encode())
    theirs = Path("out").rename("theirs")
    call(link, *MERGES[pipeline].split(), input=LIST.encode())
    assert Path("out").read_bytes() == theirs.read_bytes()


def test_cargo_llvm_cov_passes_over_a_damaged_profile(link):
    whole = merged("-sparse", *INPUTS[1:])
    Path(INPUTS[0]).write_bytes(Path(INPUTS[0]).read_bytes()[:500])
    assert INPUTS[0] in call(link, *MERGES["cargo-llvm-cov"].split()).err
    assert merged("out") == whole


def test_chromium_lists_the_hottest_functions(link):
    words = ["show", "-topn", "1000", TESTDATA / "expected/clang22-ir.profdata"]
    ours, theirs = call(link, *words).out.splitlines(), stored(*words).decode().splitlines()
    assert sorted(ours) == sorted(theirs)  # functions with equal counts may come in any order
    assert [line.rpartition(" ")[2] for line in ours] == [
        line.rpartition(" ")[2] for line in theirs
    ]


def test_chromium_writes_an_order_file(link):
    result = call(link, "order", TESTDATA / "expected/clang22-temporal.profdata", "-o", "order")
    assert result.out == result.err == ""
    assert "main" in Path("order").read_text().splitlines()


def test_fuchsia(link):
    case = "clang22-correlate-binary-mcdc"
    shown = call(link, "show", "--binary-ids", runs(case)[0])
    assert shown.err == ""
    build_id = shown.out.split("Binary IDs: \n")[1].strip()
    debug_file = Path(f"symbols/.build-id/{build_id[:2]}/{build_id[2:]}.debug")
    debug_file.parent.mkdir(parents=True)
    shutil.copy(TESTDATA / case / "prog", debug_file)
    Path("rsp").write_text("".join(f'"{path}"\n' for path in runs(case)))
    result = call(link, *"merge --sparse --output out --failure-mode=any --correlate=binary "
                  "--debug-file-directory symbols --num-threads 2 @rsp".split())
    assert result.out == "" and "warning" not in result.err
    expected = merged("--sparse", TESTDATA / f"expected/{case}.profdata")
    assert expected and unordered(merged("out")) == unordered(expected)
