"""Building and running instrumented programs with one LLVM release, or with rustc."""

import os
import re
import shutil

import pytest
from support import PROGRAMS, call, from_text, tool

ROUNDS = (1000, 2500, 40000)
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]


class Toolchain:
    def __init__(self, release):
        self.release = release
        self.major = int(call(self.tool("clang"), "-dumpversion").out.split(".")[0])

    def tool(self, name):
        return tool(name, self.release)

    def need(self, major, feature):
        if self.major < major:
            pytest.skip(f"{feature} came with LLVM {major}")

    def correlating(self, mode):
        """The flags that leave a profile's names and records in the binary or its debug info."""
        if mode == "binary":
            self.need(18, "binary correlation")
            return ["-mllvm", "-profile-correlate=binary"]
        flag = "-profile-correlate=debug-info" if self.major >= 18 else "-debug-info-correlate"
        return ["-g", "-mllvm", flag]

    def compile(self, output, *words):
        """Runs Clang in the output's folder, with the programs' folder on the include path."""
        return call(self.tool("clang"), "-I", PROGRAMS, *words, "-o", output, cwd=output.parent)

    def build(self, output, *words):
        self.compile(output, "-Wl,--build-id", *words)
        return output

    def merge(self, output, *words):
        """Merges with the release's own llvm-profdata."""
        call(self.tool("llvm-profdata"), "merge", *words, "-o", output)
        return output

    def merged(self, *words):
        return from_text(call(self.tool("llvm-profdata"), "merge", "--text", *words).stdout)


def without_rust(reason):
    """Skips the test, unless the environment insists on Rust."""
    (pytest.fail if os.environ.get("PROFMERGE_TEST_RUST") else pytest.skip)(reason)


class Rust:
    """The rustc on PATH."""

    def __init__(self):
        self.rustc = shutil.which("rustc") or without_rust("needs rustc")
        self.release = re.search(r"LLVM version: (\d+)", call(self.rustc, "-vV").out)[1]
        libraries = call(self.rustc, "--print=target-libdir").out.strip()
        if not any(name.startswith("libprofiler_builtins") for name in os.listdir(libraries)):
            without_rust(f"{self.rustc} has no profiler runtime")

    def llvm(self):
        """The tools of the release that rustc is built on."""
        for name in ("clang", "llvm-profdata", "llvm-cov"):
            if not shutil.which(f"{name}-{self.release}"):
                without_rust(f"needs {name}-{self.release}, to go with rustc")
        return Toolchain(self.release)

    def compile(self, output, *words):
        return call(self.rustc, "-Ccodegen-units=1", *words, "-o", output, cwd=output.parent)

    def build(self, output, *words):
        self.compile(output, *words)
        return output


def train(program, arguments=ROUNDS, pattern="{run:03}"):
    """Runs a program once with each argument, or string of them, and gives the profiles. The
    pattern names them, and may hold what LLVM_PROFILE_FILE does."""
    folder = program.with_name(f"{program.name}-runs")
    shutil.rmtree(folder, ignore_errors=True)
    for run, argument in enumerate(arguments):
        profile = folder / f"{pattern.format(run=run)}.profraw"
        call(program, *str(argument).split(), env={"LLVM_PROFILE_FILE": str(profile)})
    return sorted(folder.iterdir())
