"""Instrument, run, merge with no version option, and give the result back to the compiler."""

import re

import pytest
from effects import entry_counts
from support import CALLS, PROGRAMS, UNKNOWN, merged, run
from toolchain import train

DISPATCH = PROGRAMS / "dispatch.c"
CONTEXT_SENSITIVE = 1 << 60
STRICT = ["-Werror=profile-instr-out-of-date", "-Werror=profile-instr-unprofiled",
          "-Werror=backend-plugin", "-mllvm", "-pgo-warn-missing-function"]


def merge_to(output, *inputs):
    run("merge", *inputs, "-o", output)
    return output


def optimise(llvm, folder, *words):
    """The optimised IR, and the compiler's remarks."""
    result = llvm.compile(folder / "out.ll", "-O2", "-S", "-emit-llvm", *STRICT, *words, DISPATCH)
    return (folder / "out.ll").read_text(), result.err


def test_hot_indirect_call_is_promoted(llvm, tmp_path):
    profiles = train(llvm.build(tmp_path / "prog", "-O2", "-fprofile-generate", DISPATCH))
    profile = merge_to(tmp_path / "out.profdata", *profiles)
    ir, remarks = optimise(llvm, tmp_path, f"-fprofile-use={profile}", "-Rpass=pgo-icall-prom")
    assert "Promote indirect call to common_step with count 43065 out of 43500" in remarks
    assert "warning" not in remarks
    assert entry_counts(ir)["large"] == 43500


def test_front_end_profile_matches_a_large_function(llvm, tmp_path):
    profiles = train(llvm.build(tmp_path / "prog", "-fprofile-instr-generate", DISPATCH))
    profile = merge_to(tmp_path / "out.profdata", *profiles)
    ir, remarks = optimise(llvm, tmp_path, f"-fprofile-instr-use={profile}")
    assert remarks == ""
    assert entry_counts(ir)["large"] == 43500


@pytest.mark.parametrize("kind", ["profile", "profile-instr"])
def test_the_compiler_would_report_a_mismatch(llvm, tmp_path, kind):
    edited = tmp_path / "dispatch.c"
    edited.write_text(DISPATCH.read_text().replace("    printf", "    if (state)\n        printf"))
    profiles = train(llvm.build(tmp_path / "prog", "-O2", f"-f{kind}-generate", edited))
    profile = merge_to(tmp_path / "out.profdata", *profiles)
    with pytest.raises(AssertionError, match="mismatch"):
        optimise(llvm, tmp_path, f"-f{kind}-use={profile}")


def test_context_sensitive_pgo_in_two_passes(llvm, tmp_path):
    first = train(llvm.build(tmp_path / "first", "-O2", "-fprofile-generate", DISPATCH))
    plain = merge_to(tmp_path / "plain.profdata", *first)
    second = train(llvm.build(tmp_path / "second", "-O2", f"-fprofile-use={plain}",
                              "-fcs-profile-generate", DISPATCH))
    ours = merge_to(tmp_path / "ours.profdata", plain, *second)
    theirs = llvm.merge(tmp_path / "theirs.profdata", *first, *second)

    passes = {bool(hash & CONTEXT_SENSITIVE) for name, hash in merged(ours) if name == "main"}
    assert passes == {False, True}
    ir, remarks = optimise(llvm, tmp_path, f"-fprofile-use={ours}")
    assert remarks == "" and '"CSInstrProf"' in ir
    assert ir == optimise(llvm, tmp_path, f"-fprofile-use={theirs}")[0]


def test_call_targets_cross_into_a_shared_library(llvm, tmp_path):
    library = llvm.build(tmp_path / "libsteps.so", "-fprofile-generate", "-shared", "-fPIC",
                         PROGRAMS / "library.c")
    program = llvm.build(tmp_path / "prog", "-fprofile-generate", "-fPIE", "-pie",
                         PROGRAMS / "library_user.c", library)
    profiles = train(program, [60] * 8 + [6, 600, 0, 1])
    theirs = llvm.merged("-j", "1", *profiles)

    def by_target(records):
        """Each site's total for each target: profmerge pairs unknown ones in its own way."""
        return {
            (name, index, target): sum(count for other, count in site if other == target)
            for (name, _), record in records.items()
            for index, site in enumerate(record.values.get(CALLS, []))
            for target, _ in site
        }

    for threads in (1, 3):
        ours = merged("-j", threads, *profiles)
        assert by_target(ours) == by_target(theirs)
        assert {key: r.counts for key, r in ours.items()} == {
            key: r.counts for key, r in theirs.items()
        }
    for caller in ("main", "library_apply"):
        targets = {target for name, _, target in by_target(ours) if name == caller}
        assert UNKNOWN in targets and len(targets) > 1


def test_rustc_pgo(rust, tmp_path):
    source = PROGRAMS / "dispatch.rs"
    profiles = train(rust.build(tmp_path / "prog", "-O", "-Cprofile-generate", source))
    profile = merge_to(tmp_path / "out.profdata", profiles[0].parent)
    result = rust.compile(tmp_path / "out.ll", "-O", f"-Cprofile-use={profile}", "--emit=llvm-ir",
                          "-Cremark=pgo-icall-prom", "-Cllvm-args=-pgo-warn-missing-function",
                          source)
    assert re.search(r"Promote indirect call to \S*common_step\S* with count 43065", result.err)
    assert "mismatch" not in result.err and "no profile data" not in result.err
