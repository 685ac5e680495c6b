"""What a compiler or llvm-cov makes of a profile, and whether ours does as well as LLVM's."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from support import call, run


class Profiles(NamedTuple):
    ours: Path
    theirs: Path


def merge_with_both(llvm, folder, *words):
    ours = folder / "ours.profdata"
    run("merge", *words, "-o", ours)
    return Profiles(ours, llvm.merge(folder / "theirs.profdata", *words))


@dataclass
class Effect:
    matched: dict  # the entry count of each function that the compiler found in the profile
    promoted: Counter  # for each target, the number of indirect calls that became direct
    ir: str


def entry_counts(ir):
    counts = dict(re.findall(r'^(!\d+) = !{!"function_entry_count", i64 (\d+)', ir, re.M))
    functions = re.findall(r'^define [^@]*@"?(.+?)"?\(.* !prof (!\d+)', ir, re.M)
    return {name: int(counts[node]) for name, node in functions}


def read_effect(output, remarks):
    ir = output.read_text()
    targets = re.findall(r"Promote indirect call to (\S+) with count", remarks)
    return Effect(entry_counts(ir), Counter(targets), ir)


def clang_effect(llvm, profile, *words):
    """-fprofile-use takes front-end profiles as well as IR ones."""
    output = profile.with_suffix(".ll")
    result = llvm.compile(output, "-O2", "-S", "-emit-llvm", f"-fprofile-use={profile}",
                          "-Rpass=pgo-icall-prom", *words)
    return read_effect(output, result.err)


def rustc_effect(rust, profile, *words):
    output = profile.with_suffix(".ll")
    result = rust.compile(output, "-O", "--emit=llvm-ir", f"-Cprofile-use={profile}",
                          "-Cremark=pgo-icall-prom", *words)
    return read_effect(output, result.err)


def assert_no_worse(ours, theirs):
    assert any(theirs.matched.values()), "the compiler found no counts in LLVM's profile"
    assert ours.matched.keys() >= theirs.matched.keys()
    assert ours.promoted >= theirs.promoted


def without_call_targets(ir):
    """The two programs pair unknown targets differently, which shows in these lists alone."""
    return re.sub(r"!\d+", "!", re.sub(r'(?m)^!\d+ = !{!"VP", i32 0,.*\n', "", ir))


def same_effect(effect, compiler, profiles, *words):
    """For runs in which profmerge has nothing to improve on: the very same code must come out."""
    ours, theirs = (effect(compiler, profile, *words) for profile in profiles)
    assert_no_worse(ours, theirs)
    assert ours.matched == theirs.matched
    assert without_call_targets(ours.ir) == without_call_targets(theirs.ir)
    return ours


def same_from_llvm_cov(llvm, profiles, *words):
    ours, theirs = (
        call(llvm.tool("llvm-cov"), *words, f"-instr-profile={profile}") for profile in profiles
    )
    assert (ours.out, ours.err) == (theirs.out, theirs.err)
    return ours.out


def same_coverage(llvm, profiles, *binaries):
    """The report of llvm-cov, with every count in it."""
    objects = [binaries[0], *(f"-object={binary}" for binary in binaries[1:])]
    [report] = json.loads(same_from_llvm_cov(llvm, profiles, "export", *objects))["data"]
    assert all(file["summary"]["lines"]["covered"] for file in report["files"]) and report["files"]
    return report
