"""Programs made from a seed, with names and counts that resemble real ones."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from rawfile import CALLS, SINGLE_BYTE, SIZES, VTABLES, Function, Site, Target

_WORDS = """allocator basic buffer builder cache channel context decoder detail entry event factory
handle impl internal iterator layout manager matcher node parser pointer queue reader registry
request scheduler socket storage stream string table task traits tree value visitor""".split()
_CXX_TYPES = (
    "i",
    "PKc",
    "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",
    "St6vectorIS2_SaIS2_EE",
    "St10unique_ptrIS3_St14default_deleteIS3_EE",
    "St8functionIFvRKS1_EE",
)
_FUNCTIONS_PER_MODULE = 16

Namer = Callable[[random.Random, str, int], str]


def _identifier(rng: random.Random, suffix: str = "") -> str:
    text = "_".join(rng.choices(_WORDS, k=2)) + suffix
    return f"{len(text)}{text}"


def cxx_name(rng: random.Random, scope: str, number: int) -> str:
    types = rng.choices(_CXX_TYPES, k=min(int(rng.paretovariate(1.5)), 30))
    return f"_ZN{scope}{_identifier(rng, str(number))}E{''.join(types)}"


def rust_name(rng: random.Random, scope: str, number: int) -> str:
    generic = "INtNtCs8Xq2mWfTz1a_4core6option6Option" * rng.randrange(4)
    return f"_RINvNtNtCs3kGhv0PbN7d_{scope}{generic}{_identifier(rng, str(number))}EB4_"


def names(rng: random.Random, count: int, namer: Namer = cxx_name) -> list[str]:
    """Neighbours share a module, and modules share a few outer scopes."""
    outer = [_identifier(rng) + _identifier(rng) for _ in range(12)]
    modules = range(count // _FUNCTIONS_PER_MODULE + 1)
    scopes = [rng.choice(outer) + _identifier(rng) for _ in modules]
    return [namer(rng, scopes[i // _FUNCTIONS_PER_MODULE], i) for i in range(count)]


def skewed(rng: random.Random) -> int:
    """Mostly small, and now and then in the millions."""
    return min(int(rng.paretovariate(0.4)), 10**9)


def functions(rng: random.Random, count: int, namer: Namer = cxx_name) -> list[Function]:
    def counts() -> list[int]:
        heat, size = skewed(rng), min(int(rng.paretovariate(0.9)), 400)
        return [heat, *(heat * rng.randrange(4) // 2 for _ in range(size - 1))]

    return [Function(name, rng.getrandbits(52), counts()) for name in names(rng, count, namer)]


def modules_of(program: Sequence[Function]) -> list[Sequence[Function]]:
    step = _FUNCTIONS_PER_MODULE
    return [program[start : start + step] for start in range(0, len(program), step)]


class Counters:
    """The counter sections of runs. Some modules nearly always run, and most seldom do."""

    def __init__(self, program: Sequence[Function], target: Target) -> None:
        def pack(counts: list[int], factor: int) -> bytes:
            if target.flags & SINGLE_BYTE:
                return bytes(0 if count * factor else 0xFF for count in counts)
            return target.layout(f"{len(counts)}Q").pack(*(count * factor for count in counts))

        self._modules = []
        for module in modules_of(program):
            counts = list(chain.from_iterable(function.counts for function in module))
            chance = (module[0].hash % 1000 / 1000) ** 4
            self._modules.append((chance, [pack(counts, factor) for factor in (0, 1, 3)]))

    def of_run(self, rng: random.Random) -> bytes:
        return b"".join(
            forms[rng.randint(1, 2) if rng.random() < chance else 0]
            for chance, forms in self._modules
        )


def with_bitmaps(rng: random.Random, program: Sequence[Function]) -> list[Function]:
    """One run's MC/DC test vectors, in a quarter of the functions."""
    return [
        replace(f, bitmap=rng.randbytes(len(f.counts))) if i % 4 == 0 else f
        for i, f in enumerate(program)
    ]


def with_values(
    rng: random.Random, program: Sequence[Function], vtables: Sequence[str]
) -> list[Function]:
    """One run's virtual calls and copies, in an eighth of the functions."""

    def site(choices: Sequence[str | int]) -> Site:
        return [(value, skewed(rng)) for value in choices if rng.random() < 0.4]

    def called(i: int, function: Function) -> Function:
        callees = [callee.name for callee in program[i : i + 6]]
        classes = vtables[i % len(vtables) :][:6]
        calls = range(1 + function.hash % 3)
        sites = {
            CALLS: [site(callees) for _ in calls],
            SIZES: [site((1, 4, 8, 17, 65))],
            VTABLES: [site(classes) for _ in calls],
        }
        return replace(function, sites=sites)

    return [called(i, f) if i % 8 == 0 else f for i, f in enumerate(program)]


def _sample_body(
    shape: random.Random, rng: random.Random, callees: Sequence[str], depth: int, deepest: int
) -> tuple[int, list[str]]:
    """`shape` is the same in every run, and `rng` is not."""
    total, lines, indent = 0, [], " " * depth
    for offset in range(1, 3 + min(int(shape.paretovariate(0.8)), 60 // depth)):
        place = f"{indent}{offset}" + (f".{shape.randint(1, 6)}" if shape.random() < 0.2 else "")
        kind, count = shape.random(), skewed(rng)
        if kind < 0.15 and depth < deepest:
            count, inlined = _sample_body(shape, rng, callees, depth + 1, deepest)
            lines += [f"{place}: {shape.choice(callees)}:{count}", *inlined]
        else:
            target = f" {shape.choice(callees)}:{count}" if kind > 0.8 else ""
            lines.append(f"{place}: {count}{target}")
        total += count
    return total, lines


def sample_text(rng: random.Random, program: Sequence[str], has_contexts: bool) -> str:
    """A sample profile of about two thirds of the functions."""
    lines = []
    for i, name in enumerate(program):
        if rng.random() < 2 / 3:
            shape = random.Random(i)
            if has_contexts:
                callers = shape.choices(program, k=shape.randrange(4))
                name = f"[{''.join(f'{c}:{shape.randint(1, 9)} @ ' for c in callers)}{name}]"
            total, body = _sample_body(shape, rng, program, 1, deepest=1 if has_contexts else 4)
            lines += [f"{name}:{total}:{skewed(rng)}", *body]
    return "".join(f"{line}\n" for line in lines)
