"""llvm-cov says the same of profmerge's output as of llvm-profdata's."""

import pytest
from effects import merge_with_both, same_from_llvm_cov
from support import PROGRAMS
from toolchain import COVERAGE, train

SOURCES = {"c": ["dispatch.c"], "c++": ["inline_main.cpp", "inline_other.cpp"]}


def same_from_both(llvm, program, runs, merge_options, *cov_words):
    profiles = merge_with_both(llvm, program.parent, *merge_options, *runs)
    return same_from_llvm_cov(llvm, profiles, *cov_words, program)


@pytest.mark.parametrize("language", SOURCES)
def test_report_and_line_counts(llvm, tmp_path, language):
    sources = [PROGRAMS / name for name in SOURCES[language]]
    program = llvm.build(tmp_path / "prog", *COVERAGE, *sources)
    profiles = train(program, [20, 30, 40])
    for options in ([], ["-sparse"]):
        assert "TOTAL" in same_from_both(llvm, program, profiles, options, "report")
    assert "|     90|" in same_from_both(llvm, program, profiles, [], "show")


def test_mcdc(llvm, tmp_path):
    llvm.need(18, "MC/DC")
    program = llvm.build(tmp_path / "prog", *COVERAGE, "-fcoverage-mcdc", PROGRAMS / "dispatch.c")
    profiles = train(program, [4, 400, 100])
    show = ["show", "--show-mcdc"]
    assert "Decision: 100.00%" in same_from_both(llvm, program, profiles, [], *show)
    assert "Decision: 66.67%" in same_from_both(llvm, program, profiles[::2], [], *show)
    same_from_both(llvm, program, profiles, ["-sparse"], "report", "--show-mcdc-summary")
