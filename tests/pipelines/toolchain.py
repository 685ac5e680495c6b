"""Building and running instrumented programs with one LLVM release."""

import pytest
from support import PROGRAMS, call, from_text, tool

ROUNDS = (1000, 2500, 40000)


class Toolchain:
    def __init__(self, release):
        self.release = release
        self.major = int(call(self.tool("clang"), "-dumpversion").out.split(".")[0])

    def tool(self, name):
        return tool(name, self.release)

    def need(self, major, feature):
        if self.major < major:
            pytest.skip(f"{feature} came with LLVM {major}")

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


def train(program, arguments=ROUNDS):
    """Runs a program once with each argument, and gives the profiles."""
    folder = program.with_name(f"{program.name}-runs")
    profiles = [folder / f"{index:03}.profraw" for index in range(len(arguments))]
    for profile, argument in zip(profiles, arguments):
        call(program, argument, env={"LLVM_PROFILE_FILE": str(profile)})
    return profiles
