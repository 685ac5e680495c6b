"""The sets of input files. Each is made on first use, and then comes from the cache."""

import gzip
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import googletest
import invented
from rawfile import IR, SINGLE_BYTE, Binary, Function, Target
from workshop import Word, Workshop, call, for_each

Workload = Callable[[Workshop], list[Path]]
_FRONT_END = 0


def _target(shop: Workshop, flags: int) -> Target:
    """In the one raw version that the release's llvm-profdata reads."""
    first_releases = {23: 11, 19: 10, 18: 9}
    version = next((v for first, v in first_releases.items() if shop.release >= first), 8)
    return Target(version, flags=flags)


def _write_runs(stem: Path, binary: Binary, count: int, rng: random.Random) -> None:
    counters = invented.Counters(binary.functions, binary.target)
    for run in range(count):
        Path(f"{stem}-{run:05}.profraw").write_bytes(binary.dump(counters=counters.of_run(rng)))


def _seeded(name: str, fill: Callable[[Workshop, Path, random.Random], None]) -> Workload:
    return lambda shop: shop.files(name, lambda folder: fill(shop, folder, random.Random(1)))


def _one_program(
    name: str,
    size: int = 20_000,
    runs: int = 60,
    *,
    namer: invented.Namer = invented.cxx_name,
    flags: int = IR,
    adapt: Callable[[Target], Target] = lambda target: target,
) -> Workload:
    """Workloads that differ only in `adapt` hold the same counts."""

    def fill(shop: Workshop, folder: Path, rng: random.Random) -> None:
        program = invented.functions(rng, shop.scaled(size), namer)
        _write_runs(folder / "run", Binary(program, adapt(_target(shop, flags))), runs, rng)

    return _seeded(name, fill)


def _fill_many_binaries(shop: Workshop, folder: Path, rng: random.Random) -> None:
    """Test programs that each link a common core and their own pick of a large code base."""
    modules = invented.modules_of(invented.functions(rng, shop.scaled(100_000)))
    core, rest = modules[: len(modules) // 50], modules[len(modules) // 50 :]
    for number in range(120):
        linked = core + rng.sample(rest, rng.randint(1, len(rest) // 20))
        program = [function for module in linked for function in module]
        binary = Binary(program, _target(shop, _FRONT_END), build_id=rng.randbytes(20))
        _write_runs(folder / f"{number:03}", binary, rng.randint(1, 4), rng)


def _fill_small_files(shop: Workshop, folder: Path, rng: random.Random) -> None:
    binary = Binary(invented.functions(rng, 20), _target(shop, _FRONT_END))
    for run in range(shop.scaled(20_000)):
        ran = [
            replace(f, counts=[n * rng.randrange(3) for n in f.counts]) for f in binary.functions
        ]
        (folder / f"{run:05}.profraw").write_bytes(binary.dump(ran))


def _write_varied_runs(
    folder: Path, binary: Binary, variants: Sequence[list[Function]], rng: random.Random
) -> None:
    """Runs that differ in more than counters, each at an address of its own."""
    counters = invented.Counters(binary.functions, binary.target)
    for run, variant in enumerate(variants):
        address = 0x5555_0000_0000 + (rng.getrandbits(24) << 12)
        profile = binary.dump(variant, load_address=address, counters=counters.of_run(rng))
        (folder / f"{run:03}.profraw").write_bytes(profile)


def _fill_mcdc(shop: Workshop, folder: Path, rng: random.Random) -> None:
    program = invented.functions(rng, shop.scaled(20_000))
    variants = [invented.with_bitmaps(rng, program) for _ in range(60)]
    _write_varied_runs(folder, Binary(variants[0], _target(shop, _FRONT_END)), variants, rng)


def _fill_vtables(shop: Workshop, folder: Path, rng: random.Random) -> None:
    program = invented.functions(rng, shop.scaled(10_000))
    vtables = [name.replace("_ZN", "_ZTVN") for name in invented.names(rng, len(program) // 20)]
    variants = [invented.with_values(rng, program, vtables) for _ in range(60)]
    binary = Binary(variants[0], _target(shop, IR), vtables=vtables)
    _write_varied_runs(folder, binary, variants, rng)


def _samples(name: str, size: int, files: int, has_contexts: bool = False) -> Workload:
    def fill(shop: Workshop, folder: Path, rng: random.Random) -> None:
        program = invented.names(rng, shop.scaled(size))
        for run in range(files):
            (folder / f"{run:02}.txt").write_text(invented.sample_text(rng, program, has_contexts))

    return _seeded(name, fill)


def _derived(
    name: str, source: Workload, make: Callable[[Workshop, Path, Path], object]
) -> Workload:
    def fill(shop: Workshop, folder: Path) -> None:
        for_each(lambda file: make(shop, file, folder / file.stem), source(shop))

    return lambda shop: shop.files(name, lambda folder: fill(shop, folder))


def _converted(name: str, source: Workload, *options: Word) -> Workload:
    """Written by llvm-profdata, so that profmerge does not get files of its own making."""
    return _derived(
        name, source, lambda shop, old, new: call(shop.peer, "merge", *options, old, "-o", new)
    )


def first(count: int, source: Workload) -> Workload:
    return lambda shop: source(shop)[:count]


def some(count: int, source: Workload) -> Workload:
    """Fewer at the small scale, for a source whose files are as large there."""
    return lambda shop: source(shop)[: shop.scaled(count)]


def real(build: googletest.Build) -> Workload:
    return lambda shop: googletest.runs(shop, build)


def raw_version(version: int) -> Workload:
    """The counts of PLAIN."""
    return _one_program(f"raw-v{version}", adapt=lambda target: replace(target, version=version))


COVERAGE = real(googletest.COVERAGE)
SOME_COVERAGE = some(30, COVERAGE)
PGO = real(googletest.PGO)
TEMPORAL = real(googletest.TEMPORAL)

PLAIN = _one_program("plain")
NARROW = _one_program("32-bit", adapt=lambda target: replace(target, pointer_size=4))
SWAPPED = _one_program("big-endian", adapt=lambda target: replace(target, big_endian=True))
BYTES = _one_program("single-byte", flags=IR | SINGLE_BYTE)
RUST = _one_program("rust", 50_000, 100, namer=invented.rust_name, flags=_FRONT_END)
MANY_BINARIES = _seeded("many-binaries", _fill_many_binaries)
SMALL_FILES = _seeded("small-files", _fill_small_files)
MCDC = _seeded("mcdc", _fill_mcdc)
VTABLES = _seeded("vtables", _fill_vtables)

SHARDS = _converted("shards", SOME_COVERAGE)
SPARSE_SHARDS = _converted("sparse-shards", first(60, RUST), "--sparse")
VALUE_SHARDS = _converted("value-shards", first(24, VTABLES), "--keep-vtable-symbols")
PGO_SHARDS = _converted("pgo-shards", first(60, PGO))
SMALL_INDEXED = _converted("small-indexed", first(2, SMALL_FILES))
LARGE = _converted("large", _one_program("large-raw", 200_000, 2))
MILLION = _converted("million", _one_program("million-raw", 1_000_000, 2))
TEXT = _converted("text", some(8, COVERAGE), "--text")
SMALL_TEXT = _converted("small-text", first(2, SMALL_FILES), "--text")

GZIP = _derived(
    "gzip", SOME_COVERAGE, lambda _, old, new: new.write_bytes(gzip.compress(old.read_bytes(), 6))
)
ZSTD = _derived("zstd", SOME_COVERAGE, lambda _, old, new: call("zstd", old, "-o", new))

SAMPLE_TEXT = _samples("sample-text", 8_000, 8)
SAMPLE_BINARY = _converted("sample-extbinary", SAMPLE_TEXT, "--sample", "--extbinary")
SMALL_SAMPLES = _samples("small-samples", 40, 2)
CONTEXTS = _converted(
    "contexts", _samples("context-text", 16_000, 8, has_contexts=True), "--sample", "--extbinary"
)


def traces(shop: Workshop) -> list[Path]:
    """The temporal runs, merged."""
    runs = TEMPORAL(shop)
    return shop.files(
        "traces", lambda folder: call(shop.peer, "merge", *runs, "-o", folder / "all")
    )
