"""Profiles with names that the text format cannot spell."""

import hashlib

from support import merge, write_text


def named(tmp_path, name):
    """An indexed profile of one function whose name may hold any bytes."""
    stand_in = b"n" * len(name)
    data = merge(write_text(tmp_path / "stand-in", {(stand_in.decode(), 1): [7]}, header=""))
    start = data.index(hashlib.md5(stand_in).digest()[:8])
    path = tmp_path / "named.profdata"
    path.write_bytes(
        data[:start]
        + hashlib.md5(name).digest()[:8]
        + data[start + 8 : start + 24]
        + name
        + data[start + 24 + len(name) :]
    )
    return path
