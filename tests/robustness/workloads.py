"""Seeded sets of runs of related programs."""

import random
from dataclasses import dataclass, replace

import rawfile as raw
from support import CALLS, SIZES, UNKNOWN, VTABLES, Record, to_text

VTABLE_NAMES = [f"_ZTV{n}Shape" for n in range(4)]


@dataclass(frozen=True)
class Mix:
    """What a workload may hold."""

    functions: int = 30
    files: int = 12
    versions: tuple = tuple(raw.VERSIONS)
    hashes: int = 3  # under one name
    values: int = 6  # at one site in one run; 0 for no sites
    unknown_targets: bool = True
    conflicts: bool = False
    weights: tuple = (1,)
    largest_count: int = 1000
    flags: int = raw.IR


@dataclass
class Run:
    weight: int
    functions: list
    raw: bytes

    def text(self):
        """The same numbers, written without the help of the program."""

        def spell(kind, value):
            return UNKNOWN if kind != SIZES and isinstance(value, int) else value

        records = []
        for f in self.functions:
            values = {
                kind: [[(spell(kind, value), n) for value, n in site] for site in sites]
                for kind, sites in f.sites.items()
            }
            record = Record(f.counts, list(f.bitmap), values)
            records.append(to_text({(f.name, f.hash): record}, header=""))
        return (":ir" + "".join(records)).encode()


def _shape(seed, number, mix, oldest_version):
    """A function whose shape follows from the seed and its identity alone."""
    rng = random.Random(f"{seed} {number}")
    name = f"_ZN{number // mix.hashes}fn" + "x" * (number // mix.hashes % 70)
    function = raw.Function(name, number * 0x9E3779B97F4A7C15 % 2**60, [0] * rng.randint(1, 20))
    if oldest_version >= raw.FIRST_WITH_BITMAPS and rng.random() < 0.3:
        function.bitmap = bytes(rng.randint(1, 12))
    kinds = [CALLS, SIZES] + [VTABLES] * (oldest_version >= raw.FIRST_WITH_VTABLES)
    function.sites = {
        kind: [[]] * rng.randint(1, 3) for kind in kinds if mix.values and rng.random() < 0.2
    }
    return function


def _site(rng, kind, names, mix):
    # Small numbers are no function's or vtable's address.
    unknown = [1, 2, 3] * mix.unknown_targets
    known = names if kind == CALLS else VTABLE_NAMES
    choices = range(2 * mix.values) if kind == SIZES else known + unknown
    values = rng.sample(choices, min(rng.randint(0, mix.values), len(choices)))
    return [(value, rng.choice([1, 2, rng.randint(1, mix.largest_count)])) for value in values]


def _execute(rng, binary, mix):
    names = sorted({function.name for function in binary.functions[:20]})
    counts = [0, 0, 1] + [rng.randint(0, mix.largest_count) for _ in range(20)]
    return [
        replace(
            f,
            counts=rng.choices(counts, k=len(f.counts)),
            bitmap=rng.randbytes(len(f.bitmap)),
            sites={k: [_site(rng, k, names, mix) for _ in sites] for k, sites in f.sites.items()},
            timestamp=rng.randrange(50),
        )
        for f in binary.functions
    ]


def _binaries(rng, seed, mix):
    versions = rng.choices(mix.versions, k=4)
    pointer_size, big_endian = rng.choice([4, 8]), rng.random() < 0.5
    for i, version in enumerate(versions):
        numbers = rng.sample(range(mix.functions), rng.randint(mix.functions // 2, mix.functions))
        functions = [_shape(seed, number, mix, min(versions)) for number in numbers]
        for f in rng.sample(functions, 3) if mix.conflicts else []:
            f.counts = f.counts + [0] * rng.randint(0, 1)
            f.sites = {SIZES: [[]] * rng.randint(1, 2)}
        # The first two are a program and its library, and so for one processor.
        if i > 1:
            pointer_size, big_endian = rng.choice([4, 8]), rng.random() < 0.5
        yield raw.Binary(
            functions,
            raw.Target(version, pointer_size, big_endian, mix.flags),
            vtables=VTABLE_NAMES if version >= raw.FIRST_WITH_VTABLES else [],
            build_id=rng.randbytes(rng.choice([0, 8, 20])),
            names_per_block=rng.choice([5, 200]),
            compressed=rng.random() < 0.7,
        )


def workload(seed, mix=Mix()):
    rng = random.Random(seed)
    binaries, runs = list(_binaries(rng, seed, mix)), []
    for _ in range(mix.files):
        run = Run(rng.choice(mix.weights), [], b"")
        for binary in rng.choice([binaries[:2], *([b] for b in binaries)]):
            functions = _execute(rng, binary, mix)
            run.functions += functions
            run.raw += binary.dump(functions, load_address=rng.randrange(1, 1 << 18) << 12)
        runs.append(run)
    return runs


def save(folder, runs, as_text=False):
    """Writes the runs, and gives the arguments that name them."""
    folder.mkdir(exist_ok=True)
    arguments = []
    for i, run in enumerate(runs):
        path = folder / f"{i:03}"
        path.write_bytes(run.text() if as_text else run.raw)
        arguments.append(f"--weighted-input={run.weight},{path}")
    return arguments
