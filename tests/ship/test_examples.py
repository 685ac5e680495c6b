"""docs/examples, run from a copy against the installed program and library."""

import shutil

import pytest
from installed import EXAMPLES
from support import call, merged, shares_libc, tool


@pytest.fixture
def run_example(prefix, tmp_path):
    examples = shutil.copytree(EXAMPLES, tmp_path / "examples")
    env = prefix.env | {"CC": tool("clang"), "CMAKE_GENERATOR": "Ninja", "LD_LIBRARY_PATH": ""}
    return lambda script: call(examples / script, cwd=tmp_path, env=env)


@pytest.mark.parametrize(
    "system, profile",
    [("cmake", "training/collatz.profdata"), ("meson", "optimised/default.profdata")],
)
def test_a_two_stage_build_uses_its_profile(run_example, tmp_path, system, profile):
    tool(system)
    run_example(f"pgo-{system}/build.sh")
    assert call(tmp_path / "optimised/collatz", 100).out == "97 takes 118 steps\n"
    # Both training runs went round the loop of main.
    [main] = (r for (name, _), r in merged(tmp_path / profile).items() if name == "main")
    assert 999 + 29999 in main.counts
    # Only a profile can make Clang call a function hot.
    [optimised] = (tmp_path / "optimised").rglob("*collatz.c.o")
    assert ".text.hot" in call("readelf", "--sections", "--wide", optimised).out


def test_the_coverage_report_adds_up_the_runs(run_example, tmp_path):
    tool("llvm-cov")
    assert "TOTAL" in run_example("coverage/report.sh").out
    lines = (tmp_path / "coverage.lcov").read_text().splitlines()
    assert {"FNDA:3,main", f"FNDA:{9 + 99 + 999},collatz.c:count_steps", "DA:14,0"} <= set(lines)
    assert (tmp_path / "html/index.html").exists()


@shares_libc
def test_a_program_merges_its_own_counters(run_example, tmp_path):
    result = run_example("in-process/run.sh")
    # Working out the nth number takes 2 F(n + 1) - 1 calls.
    assert result.out.endswith(f"fibonacci was called {1 + 15 + 21891} times\n")
    assert "bad" not in result.out and not list(tmp_path.rglob("*.profraw"))
    lcov = ["export", "runner", "--instr-profile=runner.profdata", "--format=lcov"]
    assert "FNDA:21907,fibonacci" in call(tool("llvm-cov"), *lcov, cwd=tmp_path).out
