"""Sample profiles as Python values: making, adding and encoding them without the program."""

import random
import struct
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent.parent / "testdata/sample"
MAX_DEPTH = 1000
NAMES, FUNCTIONS = 2, 32  # section types

Location = tuple[int, int]


@dataclass
class Function:
    total: int = 0
    head: int = 0
    lines: dict[Location, int] = field(default_factory=dict)
    targets: dict[Location, Counter[str]] = field(default_factory=dict)
    callees: dict[tuple[Location, str], "Function"] = field(default_factory=dict)

    def add(self, other: "Function", weight: int = 1) -> None:
        self.total += other.total * weight
        self.head += other.head * weight
        for place, count in other.lines.items():
            self.lines[place] = self.lines.get(place, 0) + count * weight
        for place, targets in other.targets.items():
            self.targets.setdefault(place, Counter()).update(
                {name: count * weight for name, count in targets.items()})
        for call, callee in other.callees.items():
            self.callees.setdefault(call, Function()).add(callee, weight)


Profile = dict[str, Function]


def add_all(profiles: list[Profile], weights: list[int]) -> Profile:
    total: Profile = {}
    for profile, weight in zip(profiles, weights):
        for name, function in profile.items():
            total.setdefault(name, Function()).add(function, weight)
    return total


def random_profile(seed: int, functions: int = 20) -> Profile:
    """Drawn from few names and places, so that two profiles share much but not all."""
    rng = random.Random(seed)

    def name() -> str:
        return f"_Z1f{rng.randrange(functions)}"

    def place() -> Location:
        return rng.randrange(6), rng.choice([0, 0, 1, 300])

    def body(depth: int) -> Function:
        function = Function()
        for _ in range(rng.randrange(7)):
            line = place()
            function.lines[line] = rng.randrange(10 ** rng.randrange(1, 8))
            if rng.random() < 0.3:
                function.targets[line] = Counter({name(): rng.randrange(1, 4) for _ in range(3)})
        for _ in range(rng.randrange(4) if depth < 3 else 0):
            function.callees[place(), f"inline{rng.randrange(3)}"] = body(depth + 1)
        function.total = sum(function.lines.values())
        function.total += sum(callee.total for callee in function.callees.values())
        function.head = 0 if depth else rng.randrange(100)
        return function

    return {name(): body(0) for _ in range(functions)}


def to_text(profile: Profile, shuffle: random.Random | None = None) -> str:
    """In the order that profmerge writes, unless it is shuffled."""

    def join(parts: list[str]) -> str:
        return "".join(shuffle.sample(parts, len(parts)) if shuffle else parts)

    def start(place: Location, depth: int) -> str:
        return " " * depth + (f"{place[0]}.{place[1]}: " if place[1] else f"{place[0]}: ")

    def body(function: Function, depth: int) -> str:
        parts = []
        for place, count in sorted(function.lines.items()):
            targets = sorted((-n, name) for name, n in function.targets.get(place, {}).items())
            calls = join([f" {name}:{-n}" for n, name in targets])
            parts.append(f"{start(place, depth)}{count}{calls}\n")
        for (place, name), callee in sorted(function.callees.items()):
            parts.append(f"{start(place, depth)}{name}:{callee.total}\n{body(callee, depth + 1)}")
        return join(parts)

    ranked = sorted(profile.items(), key=lambda item: (-item[1].total, item[0]))
    return join([f"{name}:{f.total}:{f.head}\n{body(f, 1)}" for name, f in ranked])


def to_gcov(functions: list[tuple[str, Function]]) -> bytes:
    names: dict[str, int] = {}

    def index(name: str) -> int:
        return names.setdefault(name, len(names))

    def body(name: str, function: Function) -> bytes:
        data = struct.pack("<3I", index(name), len(function.lines), len(function.callees))
        for place, count in function.lines.items():
            targets = function.targets.get(place, Counter())
            data += struct.pack("<2HIQ", place[1], place[0], len(targets), count)
            data += b"".join(struct.pack("<I2Q", 7, index(t), n) for t, n in targets.items())
        for (place, callee_name), callee in function.callees.items():
            data += struct.pack("<2H", place[1], place[0]) + body(callee_name, callee)
        return data

    bodies = b"".join(struct.pack("<Q", f.head) + body(name, f) for name, f in functions)
    padded = [name.encode() + bytes(4 - len(name.encode()) % 4) for name in names]
    table = b"".join(struct.pack("<I", len(name) // 4) + name for name in padded)
    return (b"adcg*704" + struct.pack("<4I", 0, 0xAA000000, 0, len(names)) + table
            + struct.pack("<3I", 0xAC000000, 0, len(functions)) + bodies)


def uleb(*numbers: int) -> bytes:
    data = bytearray()
    for number in numbers:
        while number >= 0x80:
            data.append(number & 0x7F | 0x80)
            number >>= 7
        data.append(number)
    return bytes(data)


def to_extbinary(*sections: tuple[int, int, bytes], version: int = 103) -> bytes:
    """Of (type, flags, content) triples."""
    header = uleb(0x5350524F46343204, version) + struct.pack("<Q", len(sections))
    offset = len(header) + 32 * len(sections)
    for kind, flags, content in sections:
        header += struct.pack("<4Q", kind, flags, offset, len(content))
        offset += len(content)
    return header + b"".join(content for _, _, content in sections)


def save(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
