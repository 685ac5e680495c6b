"""The tools that make workloads, and the cache that keeps them."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Word = str | Path
Item = TypeVar("Item")

PROCESSORS = len(os.sched_getaffinity(0))
# Raise it when a workload changes, so that cached copies are not taken for the new one.
REVISION = 1
_QUICK_DIVISOR = 10


class Failure(Exception):
    """A command or a workload did not work."""


def call(*command: Word, cwd: Path | None = None) -> bytes:
    result = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode:
        said = (result.stderr or result.stdout).decode(errors="replace").strip()[-500:]
        raise Failure(f"{Path(command[0]).name} ended with status {result.returncode}: {said}")
    return result.stdout


def for_each(work: Callable[[Item], object], items: Iterable[Item]) -> None:
    with ThreadPoolExecutor(PROCESSORS) as pool:
        list(pool.map(work, items))


def newest_release() -> int:
    """The newest LLVM of which both the compiler and llvm-profdata are installed."""
    for release in range(99, 8, -1):
        if shutil.which(f"clang++-{release}") and shutil.which(f"llvm-profdata-{release}"):
            return release
    raise Failure("no clang++-N with a matching llvm-profdata-N is installed")


@dataclass(frozen=True)
class Workshop:
    release: int
    is_quick: bool

    @property
    def compiler(self) -> str:
        return f"clang++-{self.release}"

    @property
    def peer(self) -> str:
        return f"llvm-profdata-{self.release}"

    @property
    def cache(self) -> Path:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return home / "profmerge-bench" / f"llvm{self.release}-r{REVISION}"

    @property
    def scale(self) -> str:
        return "quick" if self.is_quick else "full"

    def scaled(self, full_size: int) -> int:
        return max(2, full_size // _QUICK_DIVISOR) if self.is_quick else full_size

    def folder(self, name: str, fill: Callable[[Path], object]) -> Path:
        """A cached folder, which appears only once `fill` has finished with it."""
        folder = self.cache / name
        if not folder.exists():
            print(f"making {folder}", file=sys.stderr, flush=True)
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.cache, prefix="unfinished-") as parent:
                part = Path(parent, "part")
                part.mkdir()
                fill(part)
                part.rename(folder)
        return folder

    def files(self, name: str, fill: Callable[[Path], object]) -> list[Path]:
        """The files of a workload whose size depends on the scale."""
        return sorted(self.folder(f"{self.scale}/{name}", fill).iterdir())
