"""Another processor writes what this one does. run.sh sets both programs."""

import os

import pytest
import rawfile as raw
from robustness.workloads import Mix, save, workload
from support import MAX, TESTDATA, all_cases, call, flags, run, runs

CASES = all_cases()
SHOW = ["--all-functions", "--counts", "--ic-targets", "--memop-sizes", "--show-vtables",
        "--detailed-summary", "--topn=5", "--binary-ids", "--temporal-profile-traces"]


def same_output(*words, status=0, **options):
    here = call(os.environ["PROFMERGE_NATIVE"], *words, status=status, **options)
    there = run(*words, status=here.returncode, **options)
    assert (there.stdout, there.err) == (here.stdout, here.err)
    return here.stdout


@pytest.mark.parametrize("case", CASES)
def test_compiled_profiles(case):
    same_output("merge", "--text", *flags(case), *runs(case))
    same_output("show", *SHOW, "-", input=same_output("merge", *flags(case), *runs(case)))


@pytest.mark.parametrize("seed", range(4))
def test_generated_profiles(seed, tmp_path):
    mix = Mix(functions=30 if seed else 15_000, files=40 if seed else 4, versions=(9, 10, 11),
              values=200 if seed else 3, conflicts=True, weights=(1, 3, MAX), largest_count=2**56,
              flags=raw.IR | raw.TEMPORAL)
    inputs = save(tmp_path, workload(seed, mix))
    for form in ["--text", "--for-llvm=22", "--for-llvm=23"]:
        same_output("merge", "-j3", "--temporal-profile-trace-reservoir-size=7", form,
                    "--keep-vtable-symbols", *inputs)
    same_output("overlap", tmp_path / "000", tmp_path / "001")
    same_output("order", "-", input=same_output("merge", "-j3", *inputs))


def test_every_other_file_of_testdata():
    """Sound or not: the messages must agree too."""
    folders = [path for path in TESTDATA.iterdir() if path.is_dir() and path.name not in CASES]
    for path in sorted(p for folder in folders for p in folder.rglob("*") if p.is_file()):
        # Their zstd windows are 2 GiB, which is past the limit of 32-bit hosts alone.
        if path.name not in ("oversized-block", "window-of-2-gib"):
            same_output("merge", path, status=None)
