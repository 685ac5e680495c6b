"""The system fails the program. The old output stays whole, the message names the cause, and the
status is 0 only if the result is right."""

import errno
import itertools
import os
import resource
import shutil
import signal
import subprocess

import pytest
import rawfile as raw
from shortages import CAN_CAP_MEMORY, limited, memory_cap
from support import OTHER_LIBC, PLAIN_POSIX, PROFMERGE, call, merge, merged, run, tool, write_text

WORDS = ["merge", "-j2", "a", "b", "-o", "out"]
NO_NAMELESS_FILES = {"tmpfile": f"1+:{errno.EOPNOTSUPP}"}
# Where musl words an error differently.
OTHER_WORDS = {errno.EDQUOT: "Quota exceeded", errno.EIO: "I/O error",
               errno.EMFILE: "No file descriptors available"} if OTHER_LIBC else {}
SYSTEMS = {"plain": {}} if PLAIN_POSIX else {"tmpfile": {}, "plain": NO_NAMELESS_FILES}
FILE_SYSTEMS = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)


def has_nameless_files(system):
    return not PLAIN_POSIX and not system


@pytest.fixture(scope="module")
def profile():
    """Large enough to take several reads and several writes."""
    return raw.Binary([raw.Function(f"function{n}", n, [n] * 30) for n in range(3000)]).dump()


class Scene:
    """A folder with two inputs and an old output."""

    def __init__(self, folder, profile):
        self.folder, self.out, self.profile = folder, folder / "out", profile
        self.old = merge("-", input=profile)
        self.reset()
        self.new = merge("a", "b", cwd=folder)

    def reset(self):
        for name, contents in {"a": self.profile, "b": self.profile, "out": self.old}.items():
            (self.folder / name).write_bytes(contents)

    def extra_files(self):
        return set(os.listdir(self.folder)) - {"a", "b", "out"}

    def assert_failed(self, result, cause):
        assert result.returncode == 1 and cause in result.err
        assert self.out.read_bytes() == self.old
        assert not self.extra_files()


@pytest.fixture
def scene(tmp_path, profile):
    return Scene(tmp_path, profile)


@FILE_SYSTEMS
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_signal_at_each_step_of_the_write(number, system, scene, faulty):
    kills = 0
    for step in ["write", "linkat", "rename"]:
        for nth in itertools.count(1):
            process = faulty.interrupt(WORDS, scene.folder, lambda p: p.send_signal(number),
                                       **{step: f"{nth}:0"}, **system)
            if not process:
                break
            kills += 1
            assert process.returncode == -number
            assert scene.out.read_bytes() == scene.old
            assert not has_nameless_files(system) or step == "rename" or not scene.extra_files()
        scene.reset()
    assert kills >= 6
    # Whatever was left behind is no input.
    scene.out.unlink()
    assert scene.extra_files() and merge(scene.folder) == scene.new


@FILE_SYSTEMS
@pytest.mark.parametrize(
    "step, number",
    [("write", errno.ENOSPC), ("write", errno.EDQUOT), ("close", errno.ENOSPC),
     ("rename", errno.ENOSPC), ("linkat", errno.ENOSPC), ("fsync", errno.EIO),
     ("pread64", errno.EIO), ("open64", errno.EMFILE), ("open64", errno.EACCES)],
)
def test_each_call_fails_in_turn(step, number, system, scene, faulty):
    # The output is an input too, so that a second try after a failure must not count `a` twice.
    words = ["merge", "-j1", "a", "out", "-o", "out"]
    for nth in itertools.count(1):
        scene.reset()
        result = faulty.run(words, scene.folder, **{step: f"{nth}:{number}"}, **system)
        if result.returncode:
            scene.assert_failed(result, OTHER_WORDS.get(number, os.strerror(number)))
        else:
            assert scene.out.read_bytes() == scene.new and not scene.extra_files()
            if result.strikes == len(system):
                break
    assert nth > 1 or (step == "linkat" and not has_nameless_files(system)), "it is never called"


@pytest.mark.parametrize("step", ["write", "pread64"])
def test_an_interrupted_call_is_made_again(step, scene, faulty):
    result = faulty.run(WORDS, scene.folder, **{step: f"2:{errno.EINTR}"})
    assert result.strikes and result.returncode == 0
    assert scene.out.read_bytes() == scene.new


def test_a_full_disk(scene):
    # A small file system that only this command sees, with room for the old output alone.
    mount = [tool("unshare"), "--map-root-user", "--mount", "sh", "-c"]
    size = len(scene.old) * 3 // 2
    prepare = f"mount -t tmpfs -o size={size} none disk && cp out disk"
    (scene.folder / "disk").mkdir()
    if call(*mount, prepare, cwd=scene.folder, status=None).returncode:
        pytest.skip("cannot mount a file system")
    script = f'{prepare}; "$0" merge a b -o disk/out; echo $?; ls -A disk; cmp out disk/out'
    result = call(*mount, script, PROFMERGE, cwd=scene.folder)
    assert result.out == "1\nout\n"
    assert "disk/out: No space left on device" in result.err


@pytest.mark.parametrize("words", [["merge"], ["merge", "--text"], ["show", "--all-functions"]])
def test_a_full_device(words, scene):
    with open("/dev/full", "wb") as full:
        result = run(*words, "a", cwd=scene.folder, stdout=full, status=1)
    assert "No space left on device" in result.err


def test_a_report_that_cannot_be_written_does_not_invite_a_second_count(scene):
    words = ["merge", "--update", "a", "-o", "out"]
    result = run(*words, "--report=missing/report.json", cwd=scene.folder, status=None)
    scene.assert_failed(result, "missing/report.json: No such file")
    result = run(*words, "--report=/dev/full", cwd=scene.folder, status=1)
    assert "the merge itself succeeded" in result.err and scene.out.read_bytes() == scene.new


@pytest.mark.parametrize("missing", [1, 500_000])
def test_a_file_size_limit(missing, scene):
    limit = limited(resource.RLIMIT_FSIZE, len(scene.new) - missing)
    scene.assert_failed(run(*WORDS, cwd=scene.folder, status=None, **limit), "out: File too large")


@pytest.mark.parametrize("locked", [".", "out"])
def test_a_read_only_folder_or_file(locked, scene):
    unprivileged = []
    if os.geteuid() == 0:
        unprivileged = [tool("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all"]
        if call(*unprivileged, "true", status=None).returncode:
            pytest.skip("root cannot give up its right to write")
    (scene.folder / locked).chmod(0o555)
    result = call(*unprivileged, PROFMERGE, *WORDS, cwd=scene.folder, status=None)
    (scene.folder / locked).chmod(0o755)
    if locked == "out":
        scene.assert_failed(result, "out: Permission denied")
    else:
        assert result.returncode == 0 and scene.out.read_bytes() == scene.new


@pytest.mark.parametrize("form", ["--binary", "--text"])
@pytest.mark.parametrize("taken", [0, 100_000])
def test_a_closed_pipe(form, taken, scene):
    with subprocess.Popen([PROFMERGE, "merge", "-j4", form, "a"], cwd=scene.folder,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(taken)
        process.stdout.close()
        assert b"standard output: Broken pipe" in process.stderr.read()
    assert process.returncode == 1


def test_a_pipe_that_does_not_block(scene):
    # Node.js and some CI runners hand their children such pipes.
    theirs, ours = os.pipe(), os.pipe()
    os.set_blocking(theirs[0], False)
    os.set_blocking(ours[1], False)
    with subprocess.Popen([PROFMERGE, "merge", "a", "-"], cwd=scene.folder, stdin=theirs[0],
                          stdout=ours[1]) as process:
        os.close(theirs[0])
        os.close(ours[1])
        with open(theirs[1], "wb", buffering=0) as feed, open(ours[0], "rb", buffering=0) as drain:
            for start in range(0, len(scene.profile), 64):
                feed.write(scene.profile[start : start + 64])
            feed.close()
            assert b"".join(iter(lambda: drain.read(64), b"")) == scene.new
    assert process.returncode == 0


def test_closed_standard_streams(scene):
    (scene.folder / "b").write_bytes(b"")
    call("sh", "-c", '"$0" "$@" <&- >&- 2>&-', PROFMERGE, *WORDS, cwd=scene.folder)
    assert scene.out.read_bytes() == scene.old
    result = call("sh", "-c", '"$0" merge a >&-', PROFMERGE, cwd=scene.folder, status=1)
    assert "standard output: Bad file descriptor" in result.err


@pytest.mark.parametrize("form", ["raw", "--binary", "--text"])
def test_an_input_shrinks_before_each_read(form, scene, faulty):
    contents = scene.profile if form == "raw" else merge(form, "a", cwd=scene.folder)
    # The failure modes that skip a file are those where half of it could count.
    words = ["merge", "-j1", "--failure-mode=all", "a", "b", "-o", "out"]
    expected = merge("b", cwd=scene.folder)
    for nth in itertools.count(1):
        (scene.folder / "a").write_bytes(contents)
        process = faulty.interrupt(words, scene.folder, pread64=f"{nth}:0",
                                   action=lambda _: os.truncate(scene.folder / "a", 9))
        assert process.returncode == 0
        if "warning" not in process.err:
            break
        assert "warning: a: truncated profile data: the file shrank" in process.err
        assert scene.out.read_bytes() == expected
    assert nth > 2


@pytest.mark.parametrize("count", [1, 345, 34567], ids=["shorter", "as long", "longer"])
def test_a_small_input_that_changes_after_the_listing_is_read_whole(count, tmp_path, faulty):
    write_text(tmp_path / "a", {("f", 1): [123]})
    process = faulty.interrupt(["merge", "a", "-o", "out"], tmp_path, pread64="1:0",
                               action=lambda _: write_text(tmp_path / "a", {("f", 1): [count]}))
    assert process.returncode == 0 and "warning" not in process.err
    assert merged(tmp_path / "out")["f", 1].counts == [count]


def test_an_input_vanishes(scene, faulty):
    def remove_both(_):
        (scene.folder / "a").unlink()
        (scene.folder / "b").unlink()

    # The first is open by then, and is read to its end.
    words = ["merge", "-j1", "a", "b", "-o", "out"]
    process = faulty.interrupt(words, scene.folder, remove_both, pread64="1:0")
    scene.assert_failed(process, "b: No such file or directory")
    assert "a: " not in process.err


def test_the_output_folder_vanishes(scene, faulty):
    inner = scene.folder / "inner"
    inner.mkdir()
    process = faulty.interrupt(["merge", "a", "-o", "inner/out"], scene.folder,
                               lambda _: shutil.rmtree(inner), write="2:0")
    scene.assert_failed(process, "inner/out: No such file or directory")


@pytest.mark.parametrize("descriptors", [64, 12])
def test_few_file_descriptors(descriptors, scene):
    folder = scene.folder
    for _ in range(100):
        folder /= "d"
        folder.mkdir()
        shutil.copy(scene.folder / "a", folder)
    output = merge("-j200", "d", cwd=scene.folder, **limited(resource.RLIMIT_NOFILE, descriptors))
    assert output == merge("--weighted-input=100,a", cwd=scene.folder)


@pytest.mark.parametrize("which", ["1+", "2+", "1", "3"])
def test_a_thread_cannot_start(which, scene, faulty):
    result = faulty.run(["merge", "-j8", *"abababab"], scene.folder,
                        pthread_create=f"{which}:{errno.EAGAIN}")
    assert result.strikes and result.returncode == 0
    assert result.stdout == merge("--weighted-input=8,a", cwd=scene.folder)


@pytest.mark.skipif(not CAN_CAP_MEMORY, reason="needs a limit on address space")
def test_a_memory_cap_that_rises_until_it_is_enough(scene):
    (scene.folder / "b").write_bytes(raw.Binary([raw.Function("f", 1, range(1_000_000))]).dump())
    expected, refusals = merge("a", "b", cwd=scene.folder), 0
    for megabytes in itertools.count(16, 3):
        result = run(*WORDS, "--failure-mode=warn", cwd=scene.folder, status=None,
                     **memory_cap(megabytes))
        if result.returncode == 0:
            break
        scene.assert_failed(result, "memory")
        refusals += 1
    assert refusals and scene.out.read_bytes() == expected
