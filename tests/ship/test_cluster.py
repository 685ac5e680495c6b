"""docs/examples/cluster, against sshd processes that the test starts on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from installed import EXAMPLES, only_with_all
from support import FAULTS, PROFMERGE, call, merge, runs

pytestmark = only_with_all
HOSTS = {
    "a": runs("clang22-ir")[:2],
    "b": runs("clang22-ir")[1:],
    "c": runs("clang22-shared-lib-ir"),
    "d": runs("clang22-ir"),
    "e": runs("clang22-shared-lib-ir")[:1],
}
EVERYTHING = [path for paths in HOSTS.values() for path in paths]

# Stands between sshd and the command: notes the login, and acts out the host's trouble.
LOGIN = """#!/bin/sh
cd && echo "$SSH_ORIGINAL_COMMAND" >>logins
if [ -e trouble ]; then . ./trouble; fi
eval "$SSH_ORIGINAL_COMMAND"
"""


def reserve_port(stack):
    """While the socket only holds the port, a connection to it is refused."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def start_sshd(stack, root, home, port):
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": root / "host_key",
        "AuthorizedKeysFile": root / "user_key.pub",
        "AuthenticationMethods": "publickey",
        "ForceCommand": root / "bin/login",
        "SetEnv": f"HOME={home} TMPDIR={home}/tmp PATH={root}/bin:/usr/bin:/bin",
        "DisableForwarding": "yes",
        "PermitUserRC": "no",
        "PidFile": "none",
        "StrictModes": "no",
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    command = ["/usr/sbin/sshd", "-D", "-e", "-f", "/dev/null", *options]
    sshd = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
    stack.callback(sshd.terminate)
    assert "Server listening" in sshd.stderr.readline()


class Cluster:
    def __init__(self, stack, root):
        self.root, self.output = root, root / "merged.profdata"
        (root / "bin").mkdir()
        (root / "bin/profmerge").symlink_to(PROFMERGE)
        (root / "bin/login").write_text(LOGIN)
        (root / "bin/login").chmod(0o755)
        for key in "host_key", "user_key":
            call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", root / key)
        (root / "known_hosts").write_text("cluster " + (root / "host_key.pub").read_text())

        ports = {name: reserve_port(stack) for name in [*HOSTS, "down"]}
        (root / "ssh_config").write_text(
            "".join(f"Host {name}\nPort {port}\n" for name, port in ports.items())
            + f"Host *\nHostName 127.0.0.1\nUser {getpass.getuser()}\nBatchMode yes\n"
            f"IdentityFile {root}/user_key\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"HostKeyAlias cluster\nUserKnownHostsFile {root}/known_hosts\n"
            "KexAlgorithms curve25519-sha256\n"
        )
        for name, paths in HOSTS.items():
            (root / name / "tmp").mkdir(parents=True)
            (root / name / "raw files").mkdir()
            for path in paths:
                shutil.copy(path, root / name / "raw files")
            start_sshd(stack, root, root / name, ports[name])

    def merge(self, *hosts, status=0, directory="raw files", **env):
        env |= {
            "SSH": f"ssh -F {self.root}/ssh_config",
            "PATH": f"{self.root}/bin:/usr/bin:/bin",
            "HOME": str(self.root),
        }
        script = EXAMPLES / "cluster/merge-hosts.sh"
        return call(script, self.output, directory, *hosts, env=env, status=status)

    def logins(self, host):
        path = self.root / host / "logins"
        return len(path.read_text().splitlines()) if path.exists() else 0


@pytest.fixture
def cluster(tmp_path):
    if os.geteuid() == 0:
        # Where sshd confines its unprivileged half. The system's service would have made it.
        Path("/run/sshd").mkdir(exist_ok=True)
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path)


@pytest.mark.parametrize("fan_in", ["16", "2", "1"])
def test_the_result_equals_one_merge_of_everything(cluster, fan_in):
    assert cluster.merge(*HOSTS, FAN_IN=fan_in).err == ""
    assert cluster.output.read_bytes() == merge(*EVERYTHING)
    for host in HOSTS:
        assert cluster.logins(host) == 1 and not os.listdir(cluster.root / host / "tmp")


def test_only_an_indexed_profile_leaves_a_host_and_groups_go_through_their_first(cluster):
    tap = 'eval "$SSH_ORIGINAL_COMMAND" | tee sent; exit'
    for host in HOSTS:
        (cluster.root / host / "trouble").write_text(tap)
    cluster.merge(*HOSTS, FAN_IN="2")
    for host, group in {"a": "abc", "b": "b", "c": "c", "d": "de", "e": "e"}.items():
        sent = (cluster.root / host / "sent").read_bytes()
        assert sent == merge(*(path for member in group for path in HOSTS[member]))


@pytest.mark.parametrize(
    "trouble",
    ['rm trouble; eval "$SSH_ORIGINAL_COMMAND" | head -c 200; exit 255', "rm trouble; exit 0"],
    ids=["cut short", "silent"],
)
def test_a_host_that_fails_once_is_retried_and_counts_once(cluster, trouble):
    (cluster.root / "c/trouble").write_text(trouble)
    cluster.merge(*HOSTS, FAN_IN="2")
    assert cluster.logins("c") == 2 and cluster.output.read_bytes() == merge(*EVERYTHING)


@pytest.mark.parametrize("fan_in", ["16", "2"])
def test_a_host_that_is_down_is_named_and_nothing_is_written(cluster, fan_in):
    cluster.output.write_text("the last result")
    result = cluster.merge(*HOSTS, "down", status=1, FAN_IN=fan_in, TRIES="2")
    assert "no profile from down" in result.err
    assert cluster.output.read_text() == "the last result"


def test_a_bad_raw_file_fails_its_host_unless_it_may_be_skipped(cluster):
    shutil.copy(FAULTS / "halfbad.profraw", cluster.root / "b/raw files")
    result = cluster.merge(*HOSTS, status=1, TRIES="1")
    assert "halfbad.profraw" in result.err and "no profile from b" in result.err
    cluster.merge(*HOSTS, MERGE_OPTIONS="--failure-mode=all")
    assert cluster.output.read_bytes() == merge(*EVERYTHING)


@pytest.mark.parametrize("option", ["--failure-mode=warn", "--max-bad=100%"])
def test_a_garbled_answer_is_never_skipped(option, cluster):
    (cluster.root / "d/trouble").write_text("echo Welcome")
    result = cluster.merge(*HOSTS, status=1, MERGE_OPTIONS=option)
    assert "no profile can be merged" in result.err and not cluster.output.exists()


def test_a_host_without_profiles_is_named(cluster):
    for path in (cluster.root / "e/raw files").iterdir():
        path.unlink()
    assert "no profile from e" in cluster.merge(*HOSTS, status=1, TRIES="1").err


@pytest.mark.parametrize("options", ["", "--failure-mode=warn"])
def test_a_host_with_only_empty_files_is_named(options, cluster):
    for path in (cluster.root / "e/raw files").iterdir():
        path.write_bytes(b"")
    result = cluster.merge(*HOSTS, status=1, TRIES="1", MERGE_OPTIONS=options)
    assert "no profile from e" in result.err and not cluster.output.exists()


@pytest.mark.parametrize("directory", ["-x", "-", "@x"])
def test_a_directory_may_have_any_name(directory, cluster):
    (cluster.root / "a/raw files").rename(cluster.root / "a" / directory)
    (cluster.root / "a/x").write_text("--help")
    cluster.merge("a", directory=directory)
    assert cluster.output.read_bytes() == merge(*HOSTS["a"])


def test_a_host_keeps_its_raw_files(cluster):
    for option in "--remove-inputs", "-remove-inputs=1", "--update":
        assert f"cannot have {option}" in cluster.merge("a", status=2, MERGE_OPTIONS=option).err
    (cluster.root / "options").write_text("--remove-inputs")
    cluster.merge("a", MERGE_OPTIONS=f"@{cluster.root}/options")
    assert len(os.listdir(cluster.root / "a/raw files")) == len(HOSTS["a"])


def test_a_host_cannot_count_twice(cluster):
    assert "would count twice: b" in cluster.merge("a", "b", "b", status=2).err
