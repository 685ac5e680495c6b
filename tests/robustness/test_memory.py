"""Memory follows what is read, and the default number of threads what the process may use."""

import os
import re
import subprocess

import pytest
from shortages import CAN_CAP_MEMORY, memory_cap
from support import PLAIN_POSIX, PROFMERGE, call, merge, merged, peak_mib, run, runs, tool

needs_true_memory = pytest.mark.skipif(not CAN_CAP_MEMORY, reason="memory is not the program's own")
PROGRAMS = 300


@pytest.fixture(scope="module")
def unrelated(tmp_path_factory):
    """Programs with no function in common, whose counters come to 9 MiB."""
    folder = tmp_path_factory.mktemp("unrelated")
    for p in range(PROGRAMS):
        text = "".join(f"p{p}_{f}\n7\n40\n" + f"{f + 1}\n" * 40 for f in range(100))
        (folder / f"{p:03}").write_text(":ir\n" + text)
    return folder


@needs_true_memory
def test_a_thread_takes_memory_for_what_it_reads(unrelated):
    assert merge("-j64", unrelated) == merge("-j1", unrelated)
    assert peak_mib("-j64", unrelated) < peak_mib("-j1", unrelated) + 64


@needs_true_memory
@pytest.mark.parametrize("threads", ["-j1", "-j16"])
def test_a_share_takes_memory_for_what_it_reads(threads, unrelated, tmp_path):
    manifest = tmp_path / "mix.yaml"
    manifest.write_text("inputs:\n" + "".join(f"- {{path: {path}, share: 1}}\n"
                                              for path in unrelated.iterdir()))
    assert merge(threads, f"--manifest={manifest}") == merge(unrelated)
    assert peak_mib(threads, f"--manifest={manifest}") < 2 * peak_mib("-j1", unrelated)


def test_a_function_of_several_shares_adds_up_wherever_it_is_summed(unrelated, tmp_path):
    manifest, last = tmp_path / "mix.yaml", unrelated / f"{PROGRAMS - 1}"
    manifest.write_text(f"inputs: [{{path: {unrelated}, share: {PROGRAMS}}},"
                        f" {{path: {last}, share: 1}}, {{path: {unrelated}/000, share: 1}}]")
    assert merged("-j7", f"--manifest={manifest}") == merged(unrelated, last, unrelated / "000")


@needs_true_memory
@pytest.mark.parametrize("pack", ["gzip -1", "zstd -q -1", "zstd -q -1 --long=27"])
@pytest.mark.parametrize("line", ["test case passed in 12 ms", "::group::tests", '{"passed": 1}'])
def test_a_compressed_log_is_refused_by_its_start(pack, line, tmp_path):
    tool(pack.split()[0])
    start = subprocess.run(f"(echo '{line}'; yes 'step done' | head -c 8M) | {pack}", shell=True,
                           stdout=subprocess.PIPE, check=True).stdout
    (tmp_path / "log").write_bytes(start * 128)
    result = run("merge", "-j1", "--failure-mode=all", tmp_path, *runs("clang22-ir"),
                 **memory_cap(400))
    assert "what it unpacks to is not a profile" in result.err
    assert result.stdout == merge(*runs("clang22-ir"))


@needs_true_memory
def test_an_endless_log_in_a_pipe_is_refused():
    with subprocess.Popen(["yes", "step done"], stdout=subprocess.PIPE) as log:
        said = run("merge", "-", stdin=log.stdout, status=1, **memory_cap(400)).err
    assert "is not a profile" in said


@pytest.mark.parametrize("option, size, limit", [
    ("--manifest=", 65 << 20, "64 MiB"), ("--manifest=", 2 << 30, "64 MiB"),
    ("--input-files=", 2 << 30, "1 GiB"), ("@", 2 << 30, "1 GiB"),
    ("--remapping-file=", 2 << 30, "1 GiB"), ("--prof-sym-list=", 2 << 30, "1 GiB"),
])
def test_a_list_past_its_limit_is_refused_unread(option, size, limit, tmp_path):
    with open(tmp_path / "big", "wb") as big:
        big.truncate(size)
    said = run("merge", f"{option}big", *runs("clang22-ir"), cwd=tmp_path, status=1,
               **memory_cap(128)).err
    assert f"big: it is larger than the limit of {limit}" in said


V1_ONE = {"cpu.cfs_quota_us": 50000, "cpu.cfs_period_us": 100000}
V1_NONE = {"cpu.cfs_quota_us": -1, "cpu.cfs_period_us": 100000}
V2_ONE, V2_NONE = {"cpu.max": "100000 100000"}, {"cpu.max": "max 100000"}


@pytest.mark.parametrize("membership, groups, is_limited", [
    ("0::/", {"": V2_ONE}, True),
    ("0::/a/b", {"a": V2_NONE, "a/b": V2_ONE}, True),
    ("0::/a/b/c", {"a": V2_ONE, "a/b": V2_NONE}, True),
    ("0::/a/b", {"a": V2_NONE, "a/b": V2_NONE, "other": V2_ONE, "b": V2_ONE}, False),
    ("0::/a", {"a": {"cpu.max": "100001 100000"}}, False),
    ("3:cpuset:/\n2:cpu,cpuacct:/a/b", {"cpu,cpuacct/a": V1_ONE, "cpu,cpuacct/a/b": V1_NONE}, True),
    ("2:cpu:/docker/id\n0::/", {"cpu": V1_ONE}, True),
    ("2:cpu:/docker/id/job", {"cpu": V1_NONE, "cpu/job": V1_ONE}, True),
    ("3:cpuacct:/a\n2:cpu:/b", {"cpu/a": V1_ONE, "cpu/b": V1_NONE}, False),
])
def test_the_default_threads_honour_cgroups(membership, groups, is_limited, unrelated, tmp_path):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two processors")
    (tmp_path / "membership").write_text(membership + "\n")
    for group, settings in groups.items():
        (tmp_path / "groups" / group).mkdir(parents=True, exist_ok=True)
        for name, value in settings.items():
            (tmp_path / "groups" / group / name).write_text(f"{value}\n")
    # The kernel's files, as they would be there, in mounts that only this command sees.
    shell = [tool("unshare"), "--map-root-user", "--mount", "sh", "-c"]
    prepare = "mount --bind groups /sys/fs/cgroup && mount --bind membership /proc/$$/cgroup"
    if call(*shell, prepare, cwd=tmp_path, status=None).returncode:
        pytest.skip("cannot mount")
    stats = call(*shell, f'{prepare} && exec "$0" merge --stats "$1" -o out', PROFMERGE, unrelated,
                 cwd=tmp_path).err
    assert (re.search(r"threads +(\d+)", stats)[1] == "1") == (is_limited and not PLAIN_POSIX)
