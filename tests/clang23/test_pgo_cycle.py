"""Clang 23 profiles a program, and optimises it by our merge. all.sh sets CLANG23."""

import os
import re

import pytest
from support import call, from_text, merge, run, version_of

BRANCHES = "".join(f"if (n % {d} == 0) score += steps[n % 50 == 0]({d});" for d in range(2, 16))
PROGRAM = """
#include <stdlib.h>
static int twice(int n) { return 2 * n; }
static int half(int n) { return n / 2; }
int (*volatile steps[])(int) = {twice, half};

// Large enough for the front end to hash it by a digest.
__attribute__((noinline)) int classify(int n) {
    int score = 0;
    BRANCHES
    return score;
}

int main(int argc, char **argv) {
    int total = 0;
    for (int i = atoi(argv[1]); i > 0; i--)
        total += classify(i);
    return total == 0;
}
""".replace("BRANCHES", BRANCHES)
ROUNDS = (1000, 234)


@pytest.mark.parametrize("options, version", [([], 13), (["--for-llvm=23"], 14)])
@pytest.mark.parametrize("style", ["-fprofile-", "-fprofile-instr-"])
def test_the_compiler_finds_every_count(style, options, version, tmp_path):
    def clang(*words):
        return call(os.environ["CLANG23"], "-O2", "program.c", *words, cwd=tmp_path)

    (tmp_path / "program.c").write_text(PROGRAM)
    clang(f"{style}generate", "-o", "program")
    for rounds in ROUNDS:
        call("./program", rounds, cwd=tmp_path, env={"LLVM_PROFILE_FILE": f"runs/{rounds}"})
    merge(*options, "runs", "-o", "merged", cwd=tmp_path)
    assert version_of((tmp_path / "merged").read_bytes()) == version

    use = [f"{style}use=merged", "-Werror", "-Wprofile-instr-missing", "-Wprofile-instr-unprofiled"]
    result = clang(*use, "-S", "-emit-llvm", "-o", "-")
    assert not result.err
    entry = re.search(r"define .*@classify\(.* !prof (!\d+)", result.out)[1]
    assert f'{entry} = !{{!"function_entry_count", i64 {sum(ROUNDS)}}}' in result.out
    if style == "-fprofile-":
        assert re.search(r"icmp eq ptr %\w+, @twice", result.out), "the hot target is promoted"
    clang(*use, "-o", "optimised")
    call("./optimised", 100, cwd=tmp_path)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_debug_info_describes_bitmaps(level, tmp_path):
    (tmp_path / "program.c").write_text("""
        static int any(int a, int b, int c) { return a || (b && c); }
        int all(int a, int b, int c) { return a && b && c && (a > 1 || b > 1) && (b < 9 || c < 9); }
        int main(int argc, char **argv) { return !any(argc, 0, 1) + all(0, 1, 1) + !all(2, 1, 1); }
    """)

    def profile(*words):
        call(os.environ["CLANG23"], level, "-fprofile-instr-generate", "-fcoverage-mapping",
             "-fcoverage-mcdc", *words, "program.c", "-o", "program", cwd=tmp_path)
        call("./program", cwd=tmp_path, env={"LLVM_PROFILE_FILE": "run"})
        binary = ["--debug-info=program"] if words else []
        result = run("merge", "--text", *binary, "run", cwd=tmp_path)
        assert not result.err
        return from_text(result.stdout)

    plain = profile()
    assert sum(any(record.bitmap) for record in plain.values()) == 2
    assert profile("-g", "-mllvm", "-profile-correlate=debug-info") == plain
