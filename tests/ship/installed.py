"""Uses an installed profmerge as someone would who has never seen its sources."""

import os
import shutil
from pathlib import Path

import pytest
from support import ALL, ROOT, call, runs

EXAMPLES = ROOT / "docs/examples"
CC = os.environ.get("PROFMERGE_CC", "cc").split()

only_with_all = pytest.mark.skipif(not ALL, reason="runs under ./dev test --all")


class Prefix:
    def __init__(self, path):
        self.path = path
        self.program = path / "bin/profmerge"
        [self.pkg_config_file] = path.rglob("profmerge.pc")
        self.libraries = self.pkg_config_file.parent.parent
        self.env = {
            "PATH": f"{path / 'bin'}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(self.pkg_config_file.parent),
            "LD_LIBRARY_PATH": str(self.libraries),
        }

    def pkg_config(self, *options):
        return call("pkg-config", *options, "profmerge", env=self.env).out.split()

    def compile(self, source, program, is_static=False):
        static = ["--static"] if is_static else []
        flags = self.pkg_config("--cflags", "--libs", *static)
        call(*CC, "-Wall", "-Werror", *static, source, "-o", program, *flags)
        return program


def copy_client(folder):
    """A C program that merges its arguments to standard output."""
    return Path(shutil.copy(Path(__file__).with_name("client.c"), folder))


def check_merges(*command, env=None):
    """Checks that a command merges real profiles as llvm-profdata 22 did."""
    assert call(*command, *runs("clang22-frontend"), env=env).stdout == (
        ROOT / "testdata/expected/clang22-frontend.profdata"
    ).read_bytes()


def visible_symbols(library):
    dynamic = ["--dynamic"] if library.suffix == ".so" else []
    listing = call("nm", "--extern-only", "--defined-only", *dynamic, library).out
    return {line.split()[2] for line in listing.splitlines() if len(line.split()) == 3}
