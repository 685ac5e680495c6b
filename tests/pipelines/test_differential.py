"""The same runs, merged by profmerge with default options and by llvm-profdata, and then given to
the compiler or to llvm-cov."""

import itertools
from dataclasses import dataclass

import pytest
from effects import (
    Profiles, assert_no_worse, clang_effect, merge_with_both, rustc_effect, same_coverage,
    same_effect,
)
from support import PROGRAMS, RELEASES, run, version_of
from toolchain import COVERAGE, ROUNDS, Toolchain, train

DISPATCH, DISPATCH_RS = PROGRAMS / "dispatch.c", PROGRAMS / "dispatch.rs"
FRONT_END = ["-fprofile-instr-generate"]
IR = ["-O2", "-fprofile-generate"]
KINDS = {"front-end": COVERAGE, "ir": IR}
PER_PROCESS, POOL, CONTINUOUS = "%p", "%2m", "%c%p"
RELOCATED = ["-mllvm", "-runtime-counter-relocation"]  # what continuous mode takes on Linux
NO_VALUES = ["-mllvm", "-disable-vp"]


def llvm_options(*options):
    return [word for option in options for word in ("-mllvm", option)]


@dataclass
class Mode:
    flags: list
    since: int = 0
    pattern: str = PER_PROCESS
    promotes: bool = False


PGO_MODES = {
    "front-end": Mode(FRONT_END),
    "front-end-pool": Mode(FRONT_END, pattern=POOL),
    "front-end-continuous": Mode(FRONT_END + RELOCATED, pattern=CONTINUOUS),
    "ir": Mode(IR, promotes=True),
    "ir-pool": Mode(IR, pattern=POOL, promotes=True),
    "entry-first": Mode(IR + llvm_options("-pgo-instrument-entry"), promotes=True),
    "loop-entries": Mode(IR + llvm_options("-pgo-instrument-loop-entries"), 20, promotes=True),
    "temporal": Mode(IR + llvm_options("-pgo-temporal-instrumentation"), 17, promotes=True),
    "single-byte": Mode(IR + llvm_options("-pgo-block-coverage"), 17),
}
COVERAGE_MODES = {
    "plain": Mode(COVERAGE),
    "pool": Mode(COVERAGE, pattern=POOL),
    "continuous": Mode(COVERAGE + RELOCATED, pattern=CONTINUOUS),
    "single-byte": Mode(COVERAGE + llvm_options("-enable-single-byte-coverage"), 19),
    "mcdc": Mode(COVERAGE + ["-fcoverage-mcdc"], 18),
    "mcdc-pool": Mode(COVERAGE + ["-fcoverage-mcdc"], 18, POOL),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Builds each program once for all the tests here."""
    programs = {}

    def build(compiler, *words):
        key = (type(compiler), compiler.release, *words)
        if key not in programs:
            programs[key] = compiler.build(tmp_path_factory.mktemp("built") / "prog", *words)
        return programs[key]

    return build


@pytest.mark.parametrize("name", PGO_MODES)
def test_pgo_mode(llvm, built, tmp_path, name):
    mode = PGO_MODES[name]
    llvm.need(mode.since, name)
    runs = train(built(llvm, *mode.flags, DISPATCH), pattern=mode.pattern)
    effect = same_effect(clang_effect, llvm, merge_with_both(llvm, tmp_path, *runs), DISPATCH)
    assert effect.matched["large"] > 0
    assert bool(effect.promoted) == mode.promotes


@pytest.mark.parametrize("name", COVERAGE_MODES)
def test_coverage_mode(llvm, built, tmp_path, name):
    mode = COVERAGE_MODES[name]
    llvm.need(mode.since, name)
    program = built(llvm, *mode.flags, DISPATCH)
    runs = train(program, [4, 400, 100], mode.pattern)
    totals = same_coverage(llvm, merge_with_both(llvm, tmp_path, *runs), program)["totals"]
    assert totals["functions"]["percent"] == 100
    if "-fcoverage-mcdc" in mode.flags:
        assert totals["mcdc"]["covered"] > 0


def test_context_sensitive_pgo(llvm, built, tmp_path):
    (tmp_path / "first").mkdir()
    first = merge_with_both(llvm, tmp_path / "first", *train(built(llvm, *IR, DISPATCH)))
    second = train(llvm.build(tmp_path / "second", "-O2", f"-fprofile-use={first.ours}",
                              "-fcs-profile-generate", DISPATCH))
    both = Profiles(tmp_path / "ours.profdata",
                    llvm.merge(tmp_path / "theirs.profdata", first.theirs, *second))
    run("merge", first.ours, *second, "-o", both.ours)
    effect = same_effect(clang_effect, llvm, both, DISPATCH)
    assert effect.promoted and '"CSInstrProf"' in effect.ir


@pytest.mark.parametrize("options", [[], ["--keep-vtable-symbols"]], ids=["default", "symbols"])
def test_vtables(llvm, built, tmp_path, options):
    llvm.need(19, "vtable profiling")
    source = ["-fno-rtti", *llvm_options("-enable-vtable-value-profiling"),
              PROGRAMS / "virtual.cpp"]
    profiles = merge_with_both(llvm, tmp_path, *options, *train(built(llvm, *IR, *source)))
    effect = same_effect(clang_effect, llvm, profiles, *llvm_options("-enable-vtable-profile-use"),
                         *source)
    assert effect.promoted and '!"VP", i32 2' in effect.ir


def test_debug_info_correlation(llvm, built, tmp_path):
    program = built(llvm, *IR, *NO_VALUES, *llvm.correlating("debug-info"), DISPATCH)
    profiles = merge_with_both(llvm, tmp_path, f"--debug-info={program}", *train(program))
    effect = same_effect(clang_effect, llvm, profiles, *NO_VALUES, DISPATCH)
    assert effect.matched["large"] == sum(ROUNDS)


def test_binary_correlation(llvm, built, tmp_path):
    program = built(llvm, *COVERAGE, *llvm.correlating("binary"), DISPATCH)
    profiles = merge_with_both(llvm, tmp_path, f"--binary-file={program}", *train(program))
    same_coverage(llvm, profiles, program)
    assert same_effect(clang_effect, llvm, profiles, DISPATCH).matched["large"] == sum(ROUNDS)


@pytest.mark.parametrize("pattern", [PER_PROCESS, POOL])
@pytest.mark.parametrize("kind", KINDS)
def test_shared_library(llvm, built, tmp_path, kind, pattern):
    sources = PROGRAMS / "library.c", PROGRAMS / "library_user.c"
    library = built(llvm, *KINDS[kind], "-shared", "-fPIC", sources[0])
    program = built(llvm, *KINDS[kind], "-fPIE", "-pie", sources[1], library)
    profiles = merge_with_both(llvm, tmp_path, *train(program, pattern=pattern))
    if kind == "front-end":
        same_coverage(llvm, profiles, program, library)
    promoted = set()
    for source in sources:
        # Each side calls targets that it cannot name. Ours may get more calls promoted in spite
        # of them, so the code is the same only without promotion.
        same_effect(clang_effect, llvm, profiles, "-fPIC", *llvm_options("-disable-icp"), source)
        ours, theirs = (clang_effect(llvm, profile, "-fPIC", source) for profile in profiles)
        assert_no_worse(ours, theirs)
        promoted.update(theirs.promoted)
    assert ("user_step" in promoted) == (kind == "ir")


@pytest.mark.parametrize("pattern, calls", [
    pytest.param(PER_PROCESS, ["5000 5000"], id="tie-in-one-run"),
    pytest.param(PER_PROCESS, ["5000 1000", "1000 5000"], id="tie-of-two-runs"),
    pytest.param("%1m", ["5000 1000", "1000 5000"], id="tie-in-a-pool"),
    pytest.param("{run}", ["3500 4000 1000", "3500 1000 4000"], id="others-take-turns"),
])
def test_own_target_is_promoted_unless_an_outside_one_is_hotter(llvm, built, tmp_path, pattern,
                                                                calls):
    source = PROGRAMS / "outside.c"
    # A pool adds up call targets by address, so all runs must have the same addresses.
    runs = train(built(llvm, *IR, "-fno-pie", "-no-pie", source), calls, pattern)
    ours, theirs = (clang_effect(llvm, p, source) for p in merge_with_both(llvm, tmp_path, *runs))
    assert_no_worse(ours, theirs)
    assert ours.promoted == {"own_step": 2}


@pytest.mark.parametrize("kind", KINDS)
def test_weak_function_has_its_true_count(llvm, built, tmp_path, kind):
    sources = PROGRAMS / "weak_main.c", PROGRAMS / "weak_other.c"
    profiles = merge_with_both(llvm, tmp_path, *train(built(llvm, *KINDS[kind], *sources)))
    ours, theirs = (clang_effect(llvm, profile, sources[0]) for profile in profiles)
    assert_no_worse(ours, theirs)
    calls = 2 * sum(ROUNDS)
    assert ours.matched["fallback"] == calls
    assert theirs.matched["fallback"] == 2 * calls, "this case no longer repeats a record"


@pytest.fixture(scope="module", params=[
    pytest.param(pair, id="+".join(release or "default" for release in pair))
    for pair in itertools.combinations(RELEASES, 2)
])
def upgrade(request):
    """An older release and a newer one."""
    return sorted(map(Toolchain, request.param), key=lambda llvm: llvm.major)


@pytest.mark.parametrize("old_form", ["raw", "indexed", "updated"])
@pytest.mark.parametrize("kind", KINDS)
def test_runs_from_before_and_after_an_upgrade(upgrade, built, tmp_path, kind, old_form):
    old, new = upgrade
    old_runs = train(built(old, *KINDS[kind], DISPATCH), [700, 800])
    new_runs = train(built(new, *KINDS[kind], DISPATCH))
    # llvm-profdata reads only the raw format of its own release.
    indexed = old.merge(tmp_path / "old.profdata", *old_runs)
    profiles = Profiles(tmp_path / "ours.profdata",
                        new.merge(tmp_path / "theirs.profdata", indexed, *new_runs))
    if old_form == "updated":
        for runs in (old_runs, new_runs):
            run("merge", "--update", *runs, "-o", profiles.ours)
    else:
        run("merge", *(old_runs if old_form == "raw" else [indexed]), *new_runs,
            "-o", profiles.ours)
    assert same_effect(clang_effect, new, profiles, DISPATCH).matched["large"] >= sum(ROUNDS)


@pytest.mark.parametrize("pattern", [PER_PROCESS, POOL])
def test_rust_pgo(rust, built, tmp_path, pattern):
    runs = train(built(rust, "-O", "-Cprofile-generate", DISPATCH_RS), pattern=pattern)
    profiles = merge_with_both(rust.llvm(), tmp_path, *runs)
    assert same_effect(rustc_effect, rust, profiles, DISPATCH_RS).promoted


@pytest.fixture
def llvm_beside_rust(llvm, rust, built):
    """Each release whose llvm-profdata can read rustc's raw profiles. That of rustc is one."""
    own = rust.llvm()
    formats = {
        version_of(train(built(each, *COVERAGE, DISPATCH), [1])[0].read_bytes())
        for each in (llvm, own)
    }
    if len(formats) > 1:
        pytest.skip(f"llvm-profdata {llvm.major} cannot read the profiles of rustc")
    return llvm


def test_coverage_of_a_c_and_a_rust_program(llvm_beside_rust, rust, built, tmp_path):
    llvm = llvm_beside_rust
    programs = built(llvm, *COVERAGE, DISPATCH), built(rust, "-Cinstrument-coverage", DISPATCH_RS)
    profiles = merge_with_both(llvm, tmp_path, *train(programs[0]), *train(programs[1]))
    assert same_effect(clang_effect, llvm, profiles, DISPATCH).matched["large"] == sum(ROUNDS)
    assert len(same_coverage(rust.llvm(), profiles, *programs)["files"]) == 2


def test_pgo_of_a_c_and_a_rust_program(llvm_beside_rust, rust, built, tmp_path):
    llvm = llvm_beside_rust
    programs = built(llvm, *IR, DISPATCH), built(rust, "-O", "-Cprofile-generate", DISPATCH_RS)
    profiles = merge_with_both(llvm, tmp_path, *train(programs[0]), *train(programs[1]))
    assert same_effect(clang_effect, llvm, profiles, DISPATCH).promoted
    assert same_effect(rustc_effect, rust, profiles, DISPATCH_RS).promoted


def exported(*words):
    """How to compile the Rust that is linked into C."""
    return ["--crate-type=lib", "-Cpanic=abort", *words, PROGRAMS / "exported.rs"]


@pytest.mark.parametrize("names", [[], ["--cfg=with_mangled"]], ids=["no-mangle", "mixed"])
def test_coverage_of_rust_linked_into_c(llvm_beside_rust, rust, built, tmp_path, names):
    llvm = llvm_beside_rust
    rust_object = built(rust, "--emit=obj", "-O", "-Cinstrument-coverage", *exported(*names))
    program = built(llvm, *COVERAGE, DISPATCH, PROGRAMS / "exported_user.c", rust_object)
    profiles = merge_with_both(llvm, tmp_path, *train(program))
    assert same_effect(clang_effect, llvm, profiles, DISPATCH).matched["large"] == sum(ROUNDS)
    assert len(same_coverage(rust.llvm(), profiles, program)["files"]) == 3


def test_pgo_of_rust_linked_into_c(llvm_beside_rust, rust, built, tmp_path):
    llvm, words = llvm_beside_rust, exported("--cfg=with_mangled")
    rust_object = built(rust, "--emit=obj", "-O", "-Cprofile-generate", *words)
    program = built(llvm, *IR, DISPATCH, PROGRAMS / "exported_user.c", rust_object)
    profiles = merge_with_both(llvm, tmp_path, *train(program))
    assert same_effect(clang_effect, llvm, profiles, DISPATCH).promoted
    assert same_effect(rustc_effect, rust, profiles, *words).matched["rust_step"] > 0
