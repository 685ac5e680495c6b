"""Builds the project anew in each of the ways that docs/installing.md gives."""

import platform
import shutil
import sys

import pytest
from installed import Prefix, check_merges, copy_client, only_with_all, visible_symbols
from support import ROOT, call

pytestmark = only_with_all
QUICKLY = ["-Doptimization=0", "-Dtests=false"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The sources as they are now, committed or not."""
    path = tmp_path_factory.mktemp("origin") / "profmerge"
    shutil.copytree(
        ROOT, path, ignore=lambda folder, names: [
            n for n in names if folder == str(ROOT) and (n == ".git" or n.startswith("build"))
        ]
    )
    git = ["git", "-C", path, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--no-gpg-sign", "-m", "Snapshot")
    return path


def clone(repository, to):
    call("git", "clone", repository.as_uri(), to)
    return to


def unpack_release(repository, to):
    checkout = clone(repository, to.with_name("checkout"))
    call("meson", "setup", "build", cwd=checkout)
    call("meson", "dist", "-C", "build", "--no-tests", cwd=checkout)
    [archive] = checkout.glob("build/meson-dist/profmerge-*.tar.xz")
    to.mkdir()
    call("tar", "-xf", archive, "-C", to, "--strip-components=1")
    shutil.rmtree(checkout)
    return to


def install(sources, to, *options):
    """Leaves nothing of the sources or the build."""
    call("meson", "setup", "build", "--prefix", to, *QUICKLY, *options, cwd=sources)
    call("meson", "install", "-C", "build", cwd=sources)
    shutil.rmtree(sources)
    return Prefix(to)


@pytest.mark.parametrize("obtain", [unpack_release, clone])
def test_an_installation_works_without_its_sources(repository, tmp_path, obtain):
    prefix = install(obtain(repository, tmp_path / "sources"), tmp_path / "prefix")
    check_merges(prefix.program, "merge")
    assert "libz.so" in call("readelf", "--dynamic", prefix.program).out
    assert (prefix.path / "share/man/man1/profmerge.1").exists()
    for is_static in False, True:
        client = prefix.compile(copy_client(tmp_path), tmp_path / "client", is_static)
        check_merges(client, env=prefix.env)


def test_the_static_program_needs_no_other_file(repository, tmp_path):
    sources = clone(repository, tmp_path / "sources")
    prefix = install(sources, tmp_path / "prefix", "-Dstatic_program=enabled")
    alone = shutil.copy(prefix.program, tmp_path)
    shutil.rmtree(prefix.path)
    headers = call("readelf", "--program-headers", "--dynamic", alone).out
    assert "LOAD" in headers and "INTERP" not in headers and "NEEDED" not in headers
    check_merges(alone, "merge")


def test_link_time_optimisation_keeps_the_archive_private(repository, tmp_path):
    sources = clone(repository, tmp_path / "sources")
    prefix = install(sources, tmp_path / "prefix", "-Db_lto=true", "-Ddefault_library=static")
    assert not list(prefix.libraries.glob("*.so*"))
    symbols = visible_symbols(prefix.libraries / "libprofmerge.a")
    assert symbols and all(name.startswith("profmerge_") for name in symbols)
    check_merges(prefix.compile(copy_client(tmp_path), tmp_path / "client"))


@pytest.mark.parametrize("is_on_path", [False, True])
def test_a_cross_build_without_an_emulator_asks_an_installed_program(prefix, tmp_path, is_on_path):
    (tmp_path / "cross.ini").write_text(
        "[binaries]\nc = 'cc'\npkgconfig = 'pkg-config'\n[properties]\nneeds_exe_wrapper = true\n"
        f"[host_machine]\nsystem = 'linux'\ncpu_family = '{platform.machine()}'\n"
        f"cpu = '{platform.machine()}'\nendian = '{sys.byteorder}'\n"
    )
    if not is_on_path and shutil.which("profmerge"):
        pytest.skip("profmerge is installed")
    setup = ["meson", "setup", "build", ROOT, "--cross-file=cross.ini"]
    call(*setup, cwd=tmp_path, env=prefix.env if is_on_path else {})
    made = call("ninja", "-C", "build", "cmd/install/profmerge.1", cwd=tmp_path, status=None)
    assert (made.returncode == 0) == is_on_path and not (tmp_path / "build/cmd/profmerge").exists()


@pytest.mark.parametrize("static", ["false", "true"])
def test_it_works_as_a_subproject(repository, tmp_path, static):
    clone(repository, tmp_path / "subprojects/profmerge")
    copy_client(tmp_path)
    (tmp_path / "meson.build").write_text(
        f"""project('client', 'c')
        executable('client', 'client.c',
                   dependencies: dependency('profmerge', fallback: 'profmerge', static: {static}))
        custom_target(output: 'help', command: [find_program('profmerge'), '--help'],
                      capture: true, build_by_default: true)"""
    )
    call("meson", "setup", "build", "--force-fallback-for=profmerge", cwd=tmp_path)
    call("meson", "compile", "-C", "build", cwd=tmp_path)
    check_merges(tmp_path / "build/client")
    is_shared = "libprofmerge.so" in call("readelf", "--dynamic", tmp_path / "build/client").out
    assert is_shared == (static == "false")
    assert "SUBCOMMANDS" in (tmp_path / "build/help").read_text()
