"""Sample profiles beside llvm-profdata, and in the hands of Clang."""

import re

import pytest
from samples import DATA, save
from stored import ours_and_stored, stored
from support import RELEASES, call, merge, reference, run, tool

NEST, FLAT = "--convert-sample-profile-layout=nest", "--convert-sample-profile-layout=flat"
PAIR = [DATA / "pair/a.prof", DATA / "pair/b.prof"]

PROGRAM = """\
int rare(int), often(int), other(int);
static int step(int x, int (*next)(int)) {
    if (x % 7)
        return rare(x) + rare(x + 1);
    return next(x);
}
int work(int n, int (*next)(int)) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += step(i, next);
    return sum + often(n) + other(n) + step(n, next);
}
"""


def theirs(tmp_path, *arguments, program):
    call(program, "merge", "--sample", *arguments, "-o", tmp_path / "theirs")
    return (tmp_path / "theirs").read_bytes()


@pytest.mark.parametrize("options", [
    "--text", "--binary", "--extbinary", "--compress-all-sections", "--split-layout",
    "--split-layout --text", "--gen-partial-profile", "--output-size-limit=1000", FLAT,
    "--profile-isfs --fs-discriminator-pass=Base", f"--prof-sym-list={DATA / 'symbols.txt'}",
    "--function=f1 --no-function=2$",
    "--sample-trim-cold-context --profile-summary-cutoff-cold=9000",
])
def test_same_bytes(options):
    arguments = [*options.split(), PAIR[0], f"--weighted-input=3,{PAIR[1]}"]
    assert stored("merge", "--sample", *arguments) == merge("--for-llvm=22", *arguments)


@pytest.fixture(ids=" ".join, params=[
    ("contexts", ""), ("contexts", NEST), ("contexts", FLAT), ("probes", ""), ("probes", FLAT),
    ("contexts", f"{NEST} --generate-merged-base-profiles"), ("inlined", "--use-md5"),
    ("contexts", "--sample-merge-cold-context --profile-summary-cold-count=3000"),
    ("vtables", "--extbinary-write-vtable-type-prof"),
])
def doubling(request):
    """The arguments that merge a profile with itself."""
    name, options = request.param
    return [*options.split(), DATA / f"{name}.prof", DATA / f"{name}.prof"]


def test_same_content(doubling):
    ours, wanted = ours_and_stored("merge", "--sample", "--text", *doubling)
    assert ours == wanted != ""


def test_llvm_22_reads_the_same_content_and_summary(tmp_path, doubling):
    shown = [call(reference(), "show", "--sample", "--detailed-summary",
                  save(tmp_path / "shown", profile)).out
             for profile in (merge(*doubling), theirs(tmp_path, *doubling, program=reference()))]
    assert shown[0] == shown[1]


@pytest.mark.parametrize("name", ["inlined", "contexts", "probes", "vtables"])
@pytest.mark.parametrize("options", ["--detailed-summary --hot-func-list", "--json", "--topn=1"])
def test_same_show(name, options):
    ours, wanted = ours_and_stored("show", "--sample", *options.split(), DATA / f"{name}.prof")
    assert ours == wanted != ""


@pytest.mark.parametrize("options", [
    "--similarity-cutoff=500000", "--function=f1", "--value-cutoff=0",
])
def test_same_overlap(options):
    ours, wanted = ours_and_stored("overlap", "--sample", options, *PAIR)
    # llvm-profdata leaves the order of equal weights open.
    assert sorted(ours.splitlines()) == sorted(wanted.splitlines()) != []


def line_profile(rare, often):
    step = f"  1: {rare + often}\n  2: {rare} rare:{rare}\n  3: {often} often:{often} other:1\n"
    return f"work:900000:10\n 1: 10\n 2: 90000\n 3: step:200000\n{step} 4: 10\n"


def context_profile(rare, often):
    return (f"[work]:90020:10\n 1: 10\n 2: 90000\n 3: 90000 step:90000\n 4: 10\n"
            f"[work:3 @ step]:200000:90000\n 1: {rare + often}\n 2: {rare}\n 3: {often}\n")


def compile_with(clang, source, *options):
    return call(clang, "-O2", "-gline-tables-only", "-c", source, "-o", "-", *options).stdout


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("make, options", [
    (line_profile, "--extbinary"), (line_profile, "--binary"),
    (line_profile, "--extbinary --use-md5"), (context_profile, "--extbinary"),
    (line_profile, "--extbinary --compress-all-sections --split-layout"),
])
def test_clang_makes_the_same_object(tmp_path, release, make, options):
    clang, source = tool("clang", release), save(tmp_path / "work.c", PROGRAM)
    inputs = [save(tmp_path / "a", make(50000, 10)), save(tmp_path / "b", make(1, 800000))]
    # Older releases of llvm-profdata have no option for the split layout.
    known = options.replace("--split-layout", "").split()
    peer = tool("llvm-profdata", release)

    def object_from(profile):
        return compile_with(clang, source, f"-fprofile-sample-use={save(tmp_path / 'in', profile)}")

    ours = object_from(merge(*options.split(), *inputs))
    assert ours == object_from(theirs(tmp_path, *known, *inputs, program=peer))
    assert ours != object_from(merge(*options.split(), inputs[0]))
    assert ours != compile_with(clang, source)


@pytest.mark.parametrize("release", RELEASES)
def test_clang_makes_the_same_object_with_pseudo_probes(tmp_path, release):
    clang, source = tool("clang", release), save(tmp_path / "work.c", PROGRAM)
    probes = ["-fpseudo-probe-for-profiling", "-fno-unique-internal-linkage-names"]
    code = compile_with(clang, source, *probes, "-S", "-emit-llvm").decode()
    checksum = int(re.search(r'i64 -?\d+, i64 (\d+), !"work"', code)[1])

    def profile(name, count):
        lines = "".join(f" {probe}: {count}\n" for probe in range(1, 6))
        title = f"work:{5 * count}:{count}\n"
        return save(tmp_path / name, f"{title}{lines} !CFGChecksum: {checksum}\n")

    def object_from(content):
        path = save(tmp_path / "in", content)
        return compile_with(clang, source, *probes, f"-fprofile-sample-use={path}")

    inputs = [profile("a", 50000), profile("b", 800000)]
    ours = object_from(merge(*inputs))
    peer = tool("llvm-profdata", release)
    assert ours == object_from(theirs(tmp_path, "--extbinary", *inputs, program=peer))
    assert ours != compile_with(clang, source, *probes)


@pytest.mark.parametrize("name", ["contexts", "probes"])
def test_what_llvm_13_cannot_read_gets_a_warning(name):
    assert "LLVM 13 cannot read" in run("merge", "--for-llvm=13", DATA / f"{name}.prof").err
    assert not run("merge", "--for-llvm=14", DATA / f"{name}.prof").err
