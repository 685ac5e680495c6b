"""Writes raw profiles as an instrumented program would, in any version and for any processor.

    binary = Binary([Function("f", 1, [10, 3], sites={CALLS: [[("g", 7)]]}), Function("g", 2, [7])])
    path.write_bytes(binary.dump(load_address=0x5555_0000))

A program with shared libraries writes several profiles into one file: join their dumps.
"""

import hashlib
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

VERSIONS = range(4, 12)
FIRST_WITH_BUILD_IDS, FIRST_WITH_RELATIVE_POINTERS = 6, 8
FIRST_WITH_BITMAPS, FIRST_WITH_VTABLES, FIRST_WITH_UNIFORMITY = 9, 10, 11

IR, SINGLE_BYTE, TEMPORAL = 1 << 56, 1 << 60, 1 << 63
CALLS, SIZES, VTABLES = range(3)

# A value is the name of a function or vtable, or a number that is written as it is.
Site = Sequence[tuple[str | int, int]]

# The header's words after the magic and the version.
_SIZES = "records pad counters pad"
_BITMAPS = f"ids {_SIZES} bitmaps bitmap_pad"
_DELTAS = "names counters_delta bitmap_delta names_delta"
_HEADERS = {
    4: "records counters names counters_delta names_delta last_kind",
    5: f"{_SIZES} names counters_delta names_delta last_kind",
    6: f"{_SIZES} names counters_delta names_delta last_kind ids",
    7: f"ids {_SIZES} names counters_delta names_delta last_kind",
    8: f"ids {_SIZES} names counters_delta names_delta last_kind",
    9: f"{_BITMAPS} {_DELTAS} last_kind",
    10: f"{_BITMAPS} {_DELTAS} vtables vtable_names last_kind",
    11: f"{_BITMAPS} pad pad pad {_DELTAS} vtables vtable_names last_kind",
}

# Where things lie, from the load address. They fit 32 bits.
_CODE, _VTABLES, _COUNTERS, _BITMAP_BYTES, _RECORDS, _HEAP = (n << 27 for n in range(1, 7))
_FUNCTION_SIZE, _VTABLE_SIZE = 16, 64


@dataclass
class Function:
    name: str
    hash: int
    counts: Sequence[int]
    bitmap: bytes = b""
    sites: Mapping[int, Sequence[Site]] = field(default_factory=dict)  # by kind
    timestamp: int = 0  # in a temporal profile; 0 if it never ran
    address: int | None = None  # if it does not simply move with its binary


@dataclass(frozen=True)
class Target:
    version: int = 10
    pointer_size: int = 8
    big_endian: bool = False
    flags: int = IR

    @property
    def kinds(self) -> int:
        return 3 if self.version >= FIRST_WITH_VTABLES else 2

    def layout(self, fields: str) -> struct.Struct:
        """As for `struct`, where P is a pointer."""
        pointer = "Q" if self.pointer_size == 8 else "I"
        return struct.Struct((">" if self.big_endian else "<") + fields.replace("P", pointer))


def _encode(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def name_hash(name: str) -> int:
    return int.from_bytes(hashlib.md5(_encode(name)).digest()[:8], "little")


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def _uleb128(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _uleb128(number >> 7)


def _name_blocks(names: Sequence[str], per_block: int, compressed: bool) -> Iterator[bytes]:
    for start in range(0, len(names), per_block):
        plain = _encode("\x01".join(names[start : start + per_block]))
        packed = zlib.compress(plain) if compressed else b""
        yield _uleb128(len(plain)) + _uleb128(len(packed)) + (packed or plain)


def _record_layout(target: Target) -> struct.Struct:
    has_bitmaps = target.version >= FIRST_WITH_BITMAPS
    fields = "QQP" + "x" * target.pointer_size * (target.version >= FIRST_WITH_UNIFORMITY)
    fields += "P" * has_bitmaps + "PPI" + ("HHHxx" if target.kinds == 3 else "HH")
    fields += "I" * has_bitmaps
    return target.layout(fields + "x" * (-target.layout(fields).size % 8))


class Binary:
    """What all runs of one program share."""

    def __init__(
        self,
        functions: Sequence[Function],
        target: Target = Target(),
        *,
        vtables: Sequence[str] = (),
        build_id: bytes = b"",
        names_per_block: int = 200,
        compressed: bool = True,
    ) -> None:
        assert target.version >= FIRST_WITH_BITMAPS or not any(f.bitmap for f in functions)
        assert target.version >= FIRST_WITH_VTABLES or not vtables
        self.functions, self.target, self.vtables = functions, target, vtables
        names = [function.name for function in functions]
        self._name_hashes = [name_hash(name) for name in names]
        self._names = b"".join(_name_blocks(names, names_per_block, compressed))
        self._vtable_names = b"".join(_name_blocks(vtables, names_per_block, compressed))
        self._offsets = {
            CALLS: {name: _CODE + i * _FUNCTION_SIZE for i, name in enumerate(names)},
            # An object points past the start of its vtable.
            VTABLES: {name: _VTABLES + i * _VTABLE_SIZE + 16 for i, name in enumerate(vtables)},
        }
        has_id = build_id and target.version >= FIRST_WITH_BUILD_IDS
        self._ids = target.layout("Q").pack(len(build_id)) + _padded(build_id) if has_id else b""
        self._width = 1 if target.flags & SINGLE_BYTE else 8
        self._pointer_mask = (1 << 8 * target.pointer_size) - 1
        self._last_records = (-1, b"")

    def dump(
        self,
        functions: Sequence[Function] | None = None,
        *,
        load_address: int = 0x40_0000,
        counters: bytes | None = None,
        continuous: bool = False,
    ) -> bytes:
        """One run. `functions` are the binary's, with other numbers. `counters` is a quicker way
        to give the whole counter section. A continuous run leaves out the value data."""
        functions = self.functions if functions is None else functions
        counters = self._counters(functions) if counters is None else counters
        bitmaps = b"".join(function.bitmap for function in functions)
        if self._last_records[0] != load_address:
            self._last_records = (load_address, b"".join(self._records(load_address)))
        parts = [
            self._header(load_address, len(counters), len(bitmaps)),
            self._ids,
            self._last_records[1],
            _padded(counters),
            _padded(bitmaps),
            _padded(self._names),
            *self._vtable_records(load_address),
            _padded(self._vtable_names),
        ]
        if not continuous:
            parts += (self._values(f, load_address) for f in functions if any(f.sites.values()))
        return b"".join(parts)

    def _header(self, load_address: int, counter_bytes: int, bitmap_bytes: int) -> bytes:
        target = self.target
        origin = _RECORDS if target.version >= FIRST_WITH_RELATIVE_POINTERS else -load_address
        values = {
            "pad": 0,
            "ids": len(self._ids),
            "records": len(self.functions),
            "counters": counter_bytes // self._width,
            "bitmaps": bitmap_bytes,
            "bitmap_pad": -bitmap_bytes % 8,
            "names": len(self._names),
            "counters_delta": _COUNTERS - origin & self._pointer_mask,
            "bitmap_delta": _BITMAP_BYTES - origin & self._pointer_mask,
            "names_delta": load_address,
            "vtables": len(self.vtables),
            "vtable_names": len(self._vtable_names),
            "last_kind": target.kinds - 1,
        }
        fields = _HEADERS[target.version].split()
        words = [values[name] for name in fields]
        if counter_bytes % 8:
            assert target.version > 4, "version 4 cannot pad its counters"
            words[fields.index("counters") + 1] = -counter_bytes % 8
        magic = 0xFF6C70726F667281 if target.pointer_size == 8 else 0xFF6C70726F665281
        words = [magic, target.flags | target.version, *words]
        return target.layout(f"{len(words)}Q").pack(*words)

    def _records(self, load_address: int) -> Iterator[bytes]:
        target, mask = self.target, self._pointer_mask
        layout = _record_layout(target)
        is_relative = target.version >= FIRST_WITH_RELATIVE_POINTERS
        timestamp = 8 // self._width if target.flags & TEMPORAL else 0
        no_sites = (0,) * target.kinds
        counter, bitmap = _COUNTERS, _BITMAP_BYTES
        for i, function in enumerate(self.functions):
            origin = _RECORDS + i * layout.size if is_relative else -load_address
            count, sites = len(function.counts) + timestamp, function.sites
            usual_address = load_address + _CODE + i * _FUNCTION_SIZE
            fields = [
                self._name_hashes[i],
                function.hash,
                counter - origin & mask,
                usual_address if function.address is None else function.address,
                load_address + _HEAP + 8 * i if sites else 0,
                count,
                *([len(sites.get(k, ())) for k in range(target.kinds)] if sites else no_sites),
            ]
            if target.version >= FIRST_WITH_BITMAPS:
                fields.insert(3, bitmap - origin & mask if function.bitmap else 0)
                fields.append(len(function.bitmap))
            yield layout.pack(*fields)
            counter += count * self._width
            bitmap += len(function.bitmap)

    def _counters(self, functions: Sequence[Function]) -> bytes:
        is_temporal = bool(self.target.flags & TEMPORAL)
        if self._width == 1:
            word = self.target.layout("Q")
            return b"".join(
                word.pack(f.timestamp) * is_temporal + bytes(0 if n else 0xFF for n in f.counts)
                for f in functions
            )
        words: list[int] = []
        for function in functions:
            words += [function.timestamp, *function.counts] if is_temporal else function.counts
        return self.target.layout(f"{len(words)}Q").pack(*words)

    def _vtable_records(self, load_address: int) -> Iterator[bytes]:
        layout = self.target.layout("QPI")
        for i, name in enumerate(self.vtables):
            address = load_address + _VTABLES + i * _VTABLE_SIZE
            yield _padded(layout.pack(name_hash(name), address, _VTABLE_SIZE))

    def _values(self, function: Function, load_address: int) -> bytes:
        pair, entry = self.target.layout("II"), self.target.layout("QQ")
        kinds = sorted(kind for kind, sites in function.sites.items() if sites)
        parts = []
        for kind in kinds:
            sites = function.sites[kind]
            parts += [pair.pack(kind, len(sites)), _padded(bytes(len(site) for site in sites))]
            for value, count in (item for site in sites for item in site):
                if isinstance(value, str):
                    value = load_address + self._offsets[kind][value]
                parts.append(entry.pack(value, count))
        body = b"".join(parts)
        return pair.pack(pair.size + len(body), len(kinds)) + body
