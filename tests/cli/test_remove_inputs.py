"""What --remove-inputs takes, what it leaves, and what it refuses."""

import errno
import fcntl
import gzip
import os
import shutil
import signal
import subprocess

import pytest
from support import EMULATED, PLAIN_POSIX, PROFMERGE, PROGRAMS, TESTDATA
from support import call, merge, merged, run, runs, takes_inputs, tool

RAW = runs("clang22-ir")
ROUND = ["merge", "--update", "--remove-inputs", "-o", "out"]
NOTE = "build-finished 12:30:45\n"
VERSION_1 = TESTDATA / "rounds-1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The working directory, whose output holds the first run and whose folder has the others."""
    home = tmp_path / "home"
    (home / "in").mkdir(parents=True)
    monkeypatch.chdir(home)
    merge(RAW[0], "-o", "out")
    for name, source in zip("ab", RAW[1:]):
        shutil.copyfile(source, f"in/{name}.profraw")
    return home


def holds(*sources, output="out"):
    with open(output, "rb") as file:
        return file.read() == merge(*sources)


def is_as_it_was():
    return (holds(RAW[0]) and sorted(os.listdir()) == ["in", "out"]
            and sorted(os.listdir("in")) == ["a.profraw", "b.profraw"])


def with_fault(injection, *words):
    if EMULATED:
        pytest.skip("the emulator's own system calls would be counted")
    return call(tool("strace"), "-f", "-o", "/dev/null", f"--inject={injection}", PROFMERGE, *words,
                status=None, env={"ASAN_OPTIONS": "detect_leaks=0"})


def while_it_is_delayed(injection, sign, action, *words):
    """Does `action` once the trace of a round has `sign`, at a call that waits a second."""
    if EMULATED:
        pytest.skip("the emulator's own system calls would be counted")
    os.mkfifo("trace")
    name = injection.partition(":")[0]
    slow = tool("strace"), "-o", "trace", f"--trace={name}", f"--inject={injection}:delay_enter=1s"
    quiet = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    with subprocess.Popen([*slow, PROFMERGE, *ROUND, "-j1", *words], env=quiet) as process:
        with open("trace", "rb", 0) as trace:
            seen = b""
            while not sign(seen):
                seen += trace.read(4096) or pytest.fail("the round did not get that far")
            action(trace.read)
            trace.read()
    assert process.returncode == 0


def kill(when, *inputs):
    """Of a round with two inputs."""
    step = {"taken": "rename:when=4", "sealed": "rename:when=6", "committed": "unlink:when=4"}[when]
    assert with_fault(f"{step}:signal=KILL", *ROUND, *inputs).returncode == -signal.SIGKILL
    assert holds(RAW[0]) != (when == "committed")
    assert all(".merging-" in name for name in os.listdir("in")) and len(os.listdir("in")) == 2


@takes_inputs
def test_a_walk_takes_only_binary_profiles(home):
    others = {"stamp.txt": NOTE.encode(), "main.c": b"int x;\n", "core": b"\x7fELF\0",
              "p.proftext": merge("--text", RAW[0]), "log.gz": gzip.compress(b"a:1:2\n")}
    for name, contents in others.items():
        (home / "in" / name).write_bytes(contents)
    (home / "in/c.gz").write_bytes(gzip.compress(RAW[0].read_bytes()))
    before = {name: os.stat(f"in/{name}").st_ctime_ns for name in others}
    said = run(*ROUND, "in", status=1).err
    assert said.count("only where it is named itself") == 4 and "an ELF program" in said
    run(*ROUND, "--failure-mode=all", "in")
    assert {name: os.stat(f"in/{name}").st_ctime_ns for name in os.listdir("in")} == before
    assert holds(*RAW, RAW[0])


@takes_inputs
def test_text_is_taken_where_it_is_named_itself(home):
    (home / "in/p.proftext").write_bytes(merge("--text", RAW[1]))
    (home / "glob.yaml").write_text("inputs: [in/*.proftext]")
    run(*ROUND, "--manifest=glob.yaml", status=1)
    run(*ROUND, "in/p.proftext")
    assert merged("out") == merged(*RAW[:2]) and not (home / "in/p.proftext").exists()


@takes_inputs
@pytest.mark.parametrize("inputs", ["in", "--manifest=glob.yaml"])
def test_files_behind_a_link_to_a_directory_are_neither_merged_nor_removed(inputs, home):
    (home / "glob.yaml").write_text("inputs: [in/*]")
    (home / "archive").mkdir()
    shutil.copy(RAW[0], "archive")
    os.symlink("../archive", "in/old")
    run(*ROUND, "--strict", inputs, status=1)
    assert "in/old: --remove-inputs follows no link" in run(*ROUND, inputs).err
    assert holds(*RAW) and os.listdir("archive") and os.listdir("in") == ["old"]


@takes_inputs
def test_a_link_to_a_directory_that_is_named_or_walked_anyway(home):
    os.renames("in/a.profraw", "in/sub/a.profraw")
    os.symlink("sub", "in/latest")
    os.symlink("in", "link")
    assert not run(*ROUND, "link").err
    assert holds(*RAW) and not os.listdir("in/sub")


@takes_inputs
def test_an_output_that_exists_needs_update():
    words = ["merge", "--remove-inputs", "in", "-o", "out"]
    assert "--update" in run(*words, status=1).err
    assert "--update" in run(*words, "--weighted-input=2,out", status=1).err
    assert is_as_it_was()
    open("out", "w").close()
    run(*words)
    assert holds(*RAW[1:])


@takes_inputs
@pytest.mark.parametrize("inputs", ["in", "in/", "in/a.profraw", "in other", "--manifest=glob"])
def test_a_directory_that_has_gone_is_an_error(inputs, home):
    (home / "glob").write_text("inputs: [in/*.profraw]")
    shutil.copyfile(RAW[0], "other")
    run(*ROUND, *inputs.split())
    os.rename("in", "elsewhere")
    run(*ROUND, "--failure-mode=warn", *inputs.split(), status=1)


@takes_inputs
def test_strict_fails_on_a_busy_input():
    with open("in/b.profraw"):
        assert "b.profraw" in run(*ROUND, "--strict", "in", status=1).err.splitlines()[-1]
    assert is_as_it_was()
    for _ in range(2):
        assert not run(*ROUND, "--strict", "in").err


@takes_inputs
@pytest.mark.parametrize("injection, words", [
    ("fcntl:error=EINVAL", "grants no lease"), ("fcntl:error=EAGAIN", "grants no lease"),
    ("fcntl:error=EACCES", "only its owner"), ("rename:error=EACCES:when=3", "cannot be renamed"),
])
def test_a_profile_that_cannot_be_taken_fails_every_mode(injection, words):
    result = with_fault(injection, *ROUND, "--failure-mode=warn", "in")
    assert result.returncode == 1 and words in result.err and is_as_it_was()


@pytest.mark.parametrize("inputs", ["in", "in/a.profraw in/b.profraw"])
def test_plain_posix_takes_no_profile_in_any_mode(inputs):
    result = run(*ROUND, "--failure-mode=warn", *inputs.split(), status=int(PLAIN_POSIX))
    assert ("this build of profmerge cannot tell" in result.err) == PLAIN_POSIX
    assert is_as_it_was() if PLAIN_POSIX else holds(*RAW)


def test_every_host_leaves_a_locked_file_for_the_next_round():
    with open("in/a.profraw", "r+") as a, open("in/b.profraw") as b:
        fcntl.lockf(a, fcntl.LOCK_EX)
        fcntl.lockf(b, fcntl.LOCK_SH)
        assert "in use" in run(*ROUND, "in").err
    assert is_as_it_was()


@takes_inputs
def test_a_network_file_system_is_refused():
    nfs = (0x6969).to_bytes(8, "little").hex()
    result = with_fault(f"fstatfs:poke_exit=@arg2={nfs}", *ROUND, "--failure-mode=warn", "in")
    assert result.returncode == 1 and "network file system" in result.err and is_as_it_was()


@takes_inputs
@pytest.mark.parametrize("how", ["plain", "fork", "thread", "guard"])
def test_a_mapping_is_seen_on_overlayfs(how, home):
    call(tool("clang"), "-fprofile-instr-generate", "-mllvm", "-runtime-counter-relocation",
         PROGRAMS / "counted_run.c", "-o", "program")
    mount = "mount -t overlay overlay m -o userxattr,lowerdir=l,upperdir=u,workdir=w"
    for name in "luwm":
        os.mkdir(name)
    shell = [tool("unshare"), "--map-root-user", "--mount", tool("bash"), "-c"]
    as_user = []
    if how == "guard":
        if os.geteuid() != 0:
            pytest.skip("needs a user besides root")
        shell.remove("--map-root-user")
        mount += " && chmod 777 . m"
        as_user = [tool("setpriv"), "--reuid=2002", "--regid=2002", "--clear-groups"]
    if call(*shell, mount, status=None).returncode:
        pytest.skip("cannot mount overlayfs")
    script = """mkfifo go || exit
        LLVM_PROFILE_FILE=m/%c%p.profraw ./program 0 100 "$@" <go | cat &
        exec 3>go
        until "$0" show --covered m/*.profraw 2>/dev/null | grep -q run_00; do sleep 0.01; done
        "$0" merge --update --remove-inputs m -o sum 3>&-; exec 3>&-; wait
        "$0" merge --update --remove-inputs m -o sum; ls m"""
    shutil.copy(PROFMERGE, "merger")
    result = call(*shell, f'{mount} && exec "$@"', "-", *as_user, "bash", "-c", script, "./merger",
                  how)
    assert "in use" in result.err and not result.out
    assert [r.counts for (name, _), r in merged("sum").items() if "run_00" in name] == [[100]]


WHENS = ["taken", "sealed", "committed"]


@takes_inputs
@pytest.mark.parametrize("when", WHENS)
@pytest.mark.parametrize("inputs", [["in"], ["in/a.profraw", "in/b.profraw"]])
@pytest.mark.parametrize("change", ["mv home new", "cp -r home new", "cp -a home new",
                                    "mv home new; touch new/out new/in/*"])
def test_a_workspace_that_was_moved_or_copied_after_a_kill(change, inputs, when, home):
    kill(when, *inputs)
    call("sh", "-c", change, cwd=home.parent)
    for workspace in home.parent / "new", home:
        if workspace.exists():
            os.chdir(workspace)
            assert len(os.listdir("in")) == 2
            run(*ROUND, *inputs)
            assert holds(*RAW) and not os.listdir("in") and sorted(os.listdir()) == ["in", "out"]


@takes_inputs
@pytest.mark.parametrize("when", WHENS)
def test_inputs_that_were_moved_by_themselves(when):
    kill(when, "in")
    os.rename("in", "moved")
    run(*ROUND, "moved")
    assert holds(*RAW) and not os.listdir("moved")


@takes_inputs
@pytest.mark.parametrize("when", WHENS)
def test_an_output_that_was_moved_with_its_journal(when, home):
    kill(when, "in")
    os.mkdir("../far")
    call("sh", "-c", "mv out .profmerge-* ../far")
    run("merge", "--update", RAW[0], "-o", "../far/out")
    assert sorted(os.listdir("in")) == ([] if when == "committed" else ["a.profraw", "b.profraw"])


@takes_inputs
@pytest.mark.parametrize("when", WHENS)
def test_another_output_leaves_what_a_killed_round_has_taken(when):
    kill(when, "in")
    for inputs in ["in"], [f"in/{name}" for name in os.listdir("in")]:
        assert "another output" in run(*ROUND, "-o", "other", *inputs).err
    run(*ROUND, "in")
    assert holds(*RAW) and not merged("other")


@takes_inputs
def test_an_output_that_has_changed_since_its_round_is_not_guessed_at():
    kill("committed", "in")
    os.rename("out", "rotated")
    taken = os.listdir("in")
    assert "may or may not hold" in run(*ROUND, "in", status=1).err and os.listdir("in") == taken
    os.rename("rotated", "out")
    run(*ROUND, "in")
    assert holds(*RAW) and not os.listdir("in")


@takes_inputs
def test_a_round_that_never_committed_needs_no_output_to_tell():
    kill("sealed", "in")
    os.unlink("out")
    run(*ROUND, "in")
    assert holds(*RAW[1:])


@takes_inputs
@pytest.mark.parametrize("inputs", ["in", "in/a.profraw in/b.profraw", "in/*.profraw"])
def test_a_fixed_name_that_is_written_again_during_killed_rounds(inputs):
    kill("taken", "in")
    for _ in range(3):
        shutil.copyfile(RAW[0], "in/a.profraw")
        script = f'exec "$0" {" ".join(ROUND)} {inputs}'
        call(tool("strace"), "-f", "-o", "/dev/null", "--inject=fsync:signal=KILL:when=5", "sh",
             "-c", script, PROFMERGE, status=-signal.SIGKILL)
    call("sh", "-c", script, PROFMERGE)
    assert holds(*RAW, *RAW[:1] * 3) and not os.listdir("in")


@takes_inputs
def test_a_file_that_was_emptied_as_it_was_taken_does_not_stay():
    kill("taken", "in")
    open(f"in/{min(os.listdir('in'))}", "w").close()
    shutil.copyfile(RAW[1], "in/a.profraw")
    assert not run(*ROUND, "in").err
    assert holds(*RAW) and not os.listdir("in")


@takes_inputs
def test_the_output_of_a_round_under_way_is_no_input():
    os.mkfifo("slow")
    shutil.copyfile("out", "in/other")
    with subprocess.Popen([PROFMERGE, "merge", "--update", "slow", "-o", "in/other"]):
        with open("slow", "wb") as slow:
            assert "in/other" in run(*ROUND, "in").err
            slow.write(RAW[1].read_bytes())
    assert holds(*RAW) and holds(*RAW[:2], output="in/other")


@takes_inputs
@pytest.mark.skipif(os.geteuid() != 0, reason="needs two users")
@pytest.mark.parametrize("when", WHENS)
def test_another_user_takes_over_after_a_kill(when, home):
    mask = os.umask(0o077)
    kill(when, "in")
    os.umask(mask)
    call("sh", "-c", 'chmod 777 . in; chmod 666 out; chown 2002 in/*; cp "$0" program', PROFMERGE)
    as_another = tool("setpriv"), "--reuid=2002", "--regid=2002", "--clear-groups"
    call(*as_another, "./program", *ROUND, "in")
    assert holds(*RAW) and sorted(os.listdir()) == ["in", "out", "program"]


def leave_as_version_1(when, home):
    """The files of a round of release 0.1.0 that was killed in /workspace."""
    journal = (VERSION_1 / f"{when}.journal").read_bytes()
    _, mark, seal, *_ = journal.decode().split("\0")
    (home / ".profmerge-journal-8bb391102a99f3c9").write_bytes(
        journal.replace(b"/workspace", bytes(home)))
    (home / ".profmerge-lock-8bb391102a99f3c9").touch()
    for name in "ab":
        os.rename(f"in/{name}.profraw", f"in/{name}.{mark}.profraw")
    if when == "committed":
        shutil.copyfile(VERSION_1 / "committed.profdata", "out")
    if seal:
        written = int(seal.split()[2].replace(".", "")) - 10**9 * (when == "sealed")
        os.utime("out", ns=(written, written))


@takes_inputs
@pytest.mark.parametrize("when", WHENS)
@pytest.mark.parametrize("is_moved", [False, True])
def test_a_journal_of_version_1(is_moved, when, home):
    leave_as_version_1(when, home)
    if is_moved:
        home.rename(home.with_name("moved"))
    run(*ROUND, "in")
    assert merged("out") == merged(*RAW)
    assert not os.listdir("in") and sorted(os.listdir()) == ["in", "out"]


@pytest.mark.parametrize("when", WHENS)
def test_every_host_finishes_a_killed_round(when, home):
    leave_as_version_1(when, home)
    run("merge", "--update", "in", "-o", "out")
    assert merged("out") == merged(*RAW) and sorted(os.listdir()) == ["in", "out"]
    # POSIX has no rename that would spare a newer file of the old name.
    tag = ".unmerged-1" if PLAIN_POSIX else ""
    given_back = [] if when == "committed" else [f"a{tag}.profraw", f"b{tag}.profraw"]
    assert sorted(os.listdir("in")) == given_back


def test_a_journal_of_version_1_whose_output_is_a_later_copy(home):
    leave_as_version_1("committed", home)
    os.utime("out", (2**31 - 1, 2**31 - 1))
    assert "may or may not hold" in run(*ROUND, "in", status=1).err


@takes_inputs
def test_an_attribute_of_version_1():
    try:
        os.setxattr("out", "user.profmerge.receipts", (VERSION_1 / "receipts").read_bytes())
    except OSError as error:
        assert error.errno == errno.ENOTSUP
        pytest.skip("needs extended attributes")
    paths = ["in/a.profraw", "in/b.profraw"]
    os.unlink(paths[0])
    for _ in range(2):
        assert "earlier run" in run(*ROUND, *paths).err
    assert holds(RAW[0], RAW[2])


@takes_inputs
@pytest.mark.parametrize("change, is_clear", [(lambda time: time - 90, True), (lambda _: 0, False)],
                         ids=["rounded", "reset"])
def test_a_journal_of_version_1_out_of_an_archive(change, is_clear, home):
    leave_as_version_1("committed", home)
    time = change(os.stat("out").st_mtime_ns)
    for name in os.listdir():
        os.utime(name, ns=(time, time))
    run(*ROUND, "in", status=0 if is_clear else 1)
    assert merged("out") == merged(*RAW) and bool(os.listdir("in")) != is_clear


@takes_inputs
def test_an_update_cannot_read_a_file_that_a_round_is_about_to_take():
    for name in "ab":
        os.unlink(f"in/{name}.profraw")
    merge(RAW[1], "-o", "in/other")
    os.mkfifo("late")

    def update(await_the_round):
        with subprocess.Popen([PROFMERGE, "merge", "-j1", "--update", "late", "-o", "in/other"]):
            with open("late", "wb") as late:
                await_the_round()
                late.write(RAW[2].read_bytes())

    while_it_is_delayed("rename:when=2", lambda seen: b'"in/other"' in seen, update, "in")
    run(*ROUND, "in")
    assert holds(*RAW) and not os.listdir("in")


@takes_inputs
@pytest.mark.parametrize("inputs", ["in", "in/snapshot"])
def test_a_hard_link_to_the_output_is_refused(inputs):
    os.link("out", "in/snapshot")
    assert "hard link to the output" in run(*ROUND, inputs, status=1).err
    os.rename("in/snapshot", "snapshot")
    run(*ROUND, ".", status=1)
    run(*ROUND, "in", "out")
    assert holds(*RAW)


@takes_inputs
@pytest.mark.parametrize("inputs", ["in/a.profraw", "--manifest=glob.yaml"])
def test_spares_are_found_past_a_gap_and_beside_a_glob(inputs, home):
    (home / "glob.yaml").write_text("inputs: [in/?.profraw]")
    os.rename("in/b.profraw", "in/a.unmerged-2.profraw")
    run(*ROUND, inputs)
    assert holds(*RAW) and not os.listdir("in")


@takes_inputs
def test_files_that_a_glob_missed_while_they_were_taken_are_reported():
    kill("taken", "in/a.profraw", "in/b.profraw")
    shutil.copyfile(RAW[0], "in/c.profraw")
    said = run(*ROUND, "in/c.profraw").err
    assert "2 of 3 inputs are skipped" in said and "run the command again" in said
    run(*ROUND, "in/a.profraw", "in/b.profraw")
    assert holds(*RAW, RAW[0])


@takes_inputs
def test_taken_names_that_an_earlier_batch_has_settled_are_no_error():
    kill("committed", "in")
    for name in os.listdir("in"):
        run(*ROUND, f"in/{name}")
    assert holds(*RAW) and not os.listdir("in")


@takes_inputs
@pytest.mark.parametrize("first, last", ["xy", "yx"])
def test_a_chain_of_links(first, last):
    os.symlink(last, f"in/{first}")
    os.symlink(RAW[0], f"in/{last}")
    assert not run(*ROUND, "in").err
    assert holds(*RAW, RAW[0]) and not os.listdir("in")


@takes_inputs
def test_a_name_too_long_to_mark_is_a_bad_input():
    name = "x" * 240 + ".profraw"
    shutil.copyfile(RAW[0], f"in/{name}")
    assert "name is too long" in run(*ROUND, "in", status=1).err
    run(*ROUND, "--failure-mode=warn", "in")
    assert holds(*RAW) and os.listdir("in") == [name]


@takes_inputs
@pytest.mark.parametrize("name, status", [("log.txt", 0), ("c.profraw", 1)])
def test_a_file_that_cannot_be_read_goes_by_its_name(name, status, home):
    (home / "in" / name).touch(mode=0)
    humbly = [tool("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    said = call(*humbly, PROFMERGE, *ROUND, "--failure-mode=warn", "in", status=status).err
    assert "Permission denied" in said
    assert holds(*RAW) == (status == 0)


@takes_inputs
@pytest.mark.parametrize("order", [1, -1])
def test_a_glob_that_saw_both_names_of_a_file_counts_it_once(order):
    kill("taken", "in")
    seen = [f"in/{name}" for name in sorted(os.listdir("in"))] + ["in/a.profraw"]
    run(*ROUND, *seen[::order])
    assert holds(*RAW) and not os.listdir("in")


@takes_inputs
def test_one_of_two_names_passes_to_a_newer_file():
    os.link("in/a.profraw", "in/c.profraw")

    def replace(_):
        os.unlink("in/a.profraw")
        shutil.copyfile(RAW[0], "in/a.profraw")

    while_it_is_delayed("rename:when=1", lambda seen: b"journal" in seen, replace, "in")
    run(*ROUND, "in")
    assert holds(*RAW, RAW[0]) and not os.listdir("in")


@takes_inputs
def test_a_name_that_is_given_twice_is_taken_once():
    def write_anew(_):
        shutil.copyfile(RAW[0], "in/a.profraw")

    while_it_is_delayed("rename:when=3", lambda seen: seen.count(b"rename(") == 3, write_anew,
                        "in/a.profraw", "in/../in/a.profraw")
    run(*ROUND, "in")
    assert holds(*RAW, RAW[1], RAW[0])
