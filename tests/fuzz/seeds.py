#!/usr/bin/env python3
"""seeds.py PROFMERGE: writes the profiles of testdata/fuzz, one of each form and version."""

import gzip
import struct
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS))

import rawfile as raw  # noqa: E402

CORPUS = TESTS.parent / "testdata/fuzz"


def program(target: raw.Target, callee: str = "g", continuous: bool = False) -> bytes:
    vtables = ["vt1", "vt2"] if target.kinds == 3 else []
    sites: dict[int, list[raw.Site]] = {
        raw.CALLS: [[(callee, 7), (1, 3), (2, 2)], []],
        raw.SIZES: [[(8, 2)]],
        raw.VTABLES: [[(name, 4)] for name in vtables],
    }
    bitmap = b"\x05\x80" if target.version >= raw.FIRST_WITH_BITMAPS else b""
    functions = [
        raw.Function("f", 1, [10, 0, 3], bitmap, sites, timestamp=2),
        raw.Function(callee, 2, [7], timestamp=1),
        raw.Function("f", 3, [1]),
    ]
    binary = raw.Binary(functions, target, vtables=vtables, build_id=b"build", names_per_block=2,
                        compressed=target.version == 10)
    return binary.dump(continuous=continuous)


def early_index(version: int) -> bytes:
    """No release that is still around writes versions 1 to 3."""
    words = [5, 10, 20] if version == 1 else [5, 2, 10, 20] + [8] * (version == 3)
    data = struct.pack(f"<{len(words)}Q", *words)
    payload = struct.pack("<H3Q", 1, raw.name_hash("f"), 1, len(data)) + b"f" + data
    payload += bytes(-len(payload) % 8)
    header = struct.pack("<5Q", 0x8169666F72706CFF, version, 10, 0, 40 + len(payload))
    return header + payload + struct.pack("<3Q", 1, 1, 40)


def save(name: str, contents: bytes) -> None:
    (CORPUS / name).parent.mkdir(parents=True, exist_ok=True)
    (CORPUS / name).write_bytes(contents)


def convert(profile: bytes, *options: str) -> bytes:
    command = [sys.argv[1], "merge", "--keep-vtable-symbols", *options, "-"]
    return subprocess.run(command, input=profile, capture_output=True, check=True).stdout


def zstd(plain: bytes, *options: str) -> bytes:
    return subprocess.run(["zstd", *options], input=plain, capture_output=True, check=True).stdout


def main() -> None:
    for version in raw.VERSIONS:
        target = raw.Target(version, 4 if version % 2 else 8, big_endian=version % 3 == 0)
        save(f"raw/good-{version}", program(target))
    plain, temporal = program(raw.Target()), program(raw.Target(flags=raw.IR | raw.TEMPORAL))
    save("raw/good-temporal", temporal)
    save("raw/good-bytes", program(raw.Target(11, flags=raw.IR | raw.SINGLE_BYTE | raw.TEMPORAL)))
    save("raw/good-continuous", program(raw.Target(9), continuous=True))
    save("raw/good-library", program(raw.Target(8)) * 2 + program(raw.Target(8), "h"))
    for version in (1, 2, 3):
        save(f"indexed/good-{version}", early_index(version))
    for version, release in {5: 9, 8: 15, 9: 16, 10: 17, 11: 18, 13: 22, 14: 23}.items():
        save(f"indexed/good-{version}", convert(temporal, f"--for-llvm={release}"))
    save("compressed/good-gzip", gzip.compress(plain, mtime=0))
    save("compressed/good-zstd", zstd(plain, f"--stream-size={len(plain)}"))
    save("compressed/good-zstd-stream", zstd(plain, "--no-check"))
    save("compressed/two-gzip-streams", gzip.compress(plain, mtime=0) * 2)
    save("compressed/two-zstd-frames", zstd(plain[:99]) + zstd(plain[99:]))
    save("text/good-values", convert(plain, "--text"))
    save("text/good-traces", convert(temporal, "--text"))
    save("text/good-windows", b"\xef\xbb\xbf:CSIR\r\n:entry_first\r\n\r\n f \r\n0x1f\r\n1\r\n7")
    save("text/good-conflicts", b":fe\nf\n1\n1\n%d\nf\n1\n2\n3\n%d\nf\n1\n2\n1\n9\n$1\n1\n"
         % (2**64 - 1, 2**64 - 3))


if __name__ == "__main__":
    main()
