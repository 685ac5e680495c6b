"""--update and --remove-inputs: every run counts exactly once."""

import errno
import json
import mmap
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from support import FAULTS, PROFMERGE, call, merge, merged, run, runs, takes_inputs, tool

RAW = runs("clang22-ir")
BOTH = ["--update", "--remove-inputs"]


def fill(folder, count, start=0):
    """Makes inputs, and returns what they are copies of."""
    folder.mkdir(exist_ok=True)
    for i in range(start, start + count):
        shutil.copyfile(RAW[i % 3], folder / f"{i:04}.profraw")
    return [RAW[i % 3] for i in range(start, start + count)]


@pytest.fixture
def inputs(tmp_path):
    fill(tmp_path / "in", 3)
    return tmp_path / "in"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.profdata"


def test_update_adds_to_the_output_once_however_it_is_met(inputs):
    output = inputs / "out"
    output.touch()
    merge("--update", RAW[0], "-o", output)
    merge("--update", RAW[1], output, "-o", output)
    merge("--update", inputs, "-o", output)
    assert output.read_bytes() == merge(*RAW[:2], *RAW)


def test_update_keeps_traces_in_order(output):
    for path in runs("clang22-temporal"):
        merge("--update", path, "-o", output)
    assert output.read_bytes() == merge(*runs("clang22-temporal"))


def test_update_never_drops_an_output_that_it_cannot_read(output):
    output.write_bytes(merge(*RAW)[:-9])
    result = run("merge", "--update", "--failure-mode=warn", RAW[0], "-o", output, status=1)
    assert "cannot update the output" in result.err and output.read_bytes() == merge(*RAW)[:-9]


@pytest.mark.parametrize("option", BOTH)
@pytest.mark.parametrize("target", ["-", "/dev/null"])
def test_the_output_must_be_a_file(option, target, inputs):
    assert "regular file" in run("merge", option, inputs, "-o", target, status=1).err
    assert len(os.listdir(inputs)) == 3


def test_2000_inputs_through_xargs_give_the_bytes_of_one_merge(tmp_path, output):
    fill(tmp_path / "in", 2000)
    names = "\n".join(map(str, (tmp_path / "in").iterdir())).encode()
    call("xargs", "-P", 8, "-n", 50, PROFMERGE, "merge", "--update", "-o", output, input=names)
    assert output.read_bytes() == merge(tmp_path / "in")
    assert sorted(os.listdir(tmp_path)) == ["in", "out.profdata"]


def test_an_update_holds_its_lock_even_if_that_is_named_as_an_input(tmp_path):
    lock, slow = ".profmerge-lock-8bb391102a99f3c9", tmp_path / "slow"
    os.mkfifo(slow)
    update = [PROFMERGE, "merge", "--update", "-j1", "-o", "out"]
    with subprocess.Popen([*update, lock, slow], cwd=tmp_path) as first, open(slow, "wb") as feed:
        assert (tmp_path / lock).exists()
        second = subprocess.Popen([*update, RAW[1]], cwd=tmp_path)
        with pytest.raises(subprocess.TimeoutExpired):
            second.wait(0.3)
        feed.write(RAW[0].read_bytes())
    assert first.returncode == second.wait() == 0
    assert (tmp_path / "out").read_bytes() == merge(*RAW[:2])


@takes_inputs
def test_only_merged_inputs_are_removed(inputs, output):
    shutil.copyfile(FAULTS / "halfbad.profraw", inputs / "bad.profraw")
    (inputs / "empty").touch()
    before = sorted(os.listdir(inputs))
    run("merge", "--remove-inputs", inputs, "-o", output, status=1)
    run("merge", "--remove-inputs", "--dump-input-file-list", inputs, "-o", output)
    assert sorted(os.listdir(inputs)) == before and not output.exists()
    result = run("merge", "--remove-inputs", "--failure-mode=all", inputs, "-o", output)
    assert f"{inputs}/bad.profraw: " in result.err
    assert sorted(os.listdir(inputs)) == ["bad.profraw", "empty"]
    assert output.read_bytes() == merge(*RAW)
    assert sorted(os.listdir(output.parent)) == ["in", "out.profdata"]


@takes_inputs
def test_files_that_hold_only_comments_are_no_profiles_to_remove(inputs, output):
    others = {"README.md": "# Profiles\n", "config.h": "#pragma once\n\n", ".keep": "\ufeff\r\n"}
    for name, text in others.items():
        (inputs / name).write_text(text)
    assert "3 of 6 inputs are empty" in run("merge", *BOTH, inputs, "-o", output).err
    assert set(os.listdir(inputs)) == set(others) and output.read_bytes() == merge(*RAW)


@takes_inputs
def test_a_manifest_may_miss_only_what_it_has_removed(inputs, output, tmp_path):
    need_attributes(inputs)
    manifest = tmp_path / "mix.yaml"
    words = ["merge", *BOTH, f"--manifest={manifest}", "-o", output]
    manifest.write_text("inputs:\n- {path: in/0000.profraw, share: 1}\n")
    run(*words)
    assert "earlier run" in run(*words).err
    manifest.write_text("inputs:\n- in/0001.profraw\n- in/*.typo\n")
    assert "line 3: 'in/*.typo' matches nothing" in run(*words, status=1).err
    assert output.read_bytes() == merge(RAW[0]) and len(os.listdir(inputs)) == 2


@takes_inputs
def test_an_output_that_is_an_input_is_not_removed(inputs, output):
    merge(RAW[0], "-o", output)
    merge("--remove-inputs", output, inputs, "-o", output)
    assert output.read_bytes() == merge(RAW[0], *RAW)


@takes_inputs
def test_every_name_of_a_file_goes_but_not_what_a_link_leads_out_to(inputs, output, tmp_path):
    outside = shutil.copyfile(RAW[0], tmp_path / "outside")
    os.symlink(outside, inputs / "out-link")
    os.symlink("0001.profraw", inputs / "0-link")
    os.link(inputs / "0002.profraw", inputs / "hard")
    for _ in range(2):
        merge(*BOTH, inputs, "-o", output)
    assert output.read_bytes() == merge(*RAW, RAW[0])
    assert not os.listdir(inputs) and outside.exists()


@takes_inputs
@pytest.mark.parametrize("how", ["reading", "writing", "mapped"])
def test_a_file_in_use_is_left_for_the_next_round(how, inputs, output, tmp_path):
    held = open(inputs / "0000.profraw", "rb" if how == "reading" else "r+b")
    if how == "mapped":
        with held:
            held = mmap.mmap(held.fileno(), 0)
    with held:
        result = run("merge", *BOTH, inputs, "-o", output, "--report", tmp_path / "report")
    assert "in use" in result.err and os.listdir(inputs) == ["0000.profraw"]
    assert output.read_bytes() == merge(*RAW[1:])
    statuses = [i["status"] for i in json.loads((tmp_path / "report").read_text())["inputs"]]
    assert statuses == ["skipped", "ok", "ok"]
    merge(*BOTH, inputs, "-o", output)
    assert output.read_bytes() == merge(*RAW)


def need_attributes(path):
    try:
        os.setxattr(path, "user.probe", b"")
    except OSError as error:
        assert error.errno == errno.ENOTSUP
        pytest.skip("needs extended attributes")


@takes_inputs
def test_only_the_command_that_removed_a_path_may_miss_it(inputs, output):
    need_attributes(inputs)
    paths = sorted(inputs.iterdir())
    merge(*BOTH, *paths, "-o", output)
    merge("--update", RAW[0], "-o", output)
    assert "earlier run" in run("merge", *BOTH, *paths, "-o", output).err
    assert "No such file" in run("merge", *BOTH, *paths[:2], "-o", output, status=1).err
    assert output.read_bytes() == merge(*RAW, RAW[0])


def command_for(style, folder, names, output):
    """The same command, as a shell would give it now."""
    paths = {
        "directory": [folder],
        "glob": sorted(folder.glob("*.profraw")) or [folder],
        "names": names,
    }
    if style.startswith("manifest"):
        entries = ["in/*.profraw"] if style.endswith("glob") else list(map(str, names))
        manifest = folder.parent / "mix.yaml"
        manifest.write_text(json.dumps({"inputs": entries}))
        paths[style] = [f"--manifest={manifest}"]
    return [PROFMERGE, "merge", *BOTH, *paths[style], "-o", output]


STYLES = ["directory", "glob", "names", "manifest of names", "manifest with a glob"]


@takes_inputs
@pytest.mark.parametrize("style", STYLES)
def test_a_kill_before_each_change_on_disk(style, tmp_path):
    if style not in STYLES[:2]:
        need_attributes(tmp_path)
    strace, expected, kills = tool("strace"), merge(RAW[0], *RAW), 0
    for calls in ("rename,renameat,renameat2", "unlink,unlinkat", "linkat", "fsync"):
        for nth in range(1, 100):
            home = tmp_path / f"{calls}{nth}"
            home.mkdir()
            fill(home / "in", 3)
            merge(RAW[0], "-o", home / "out")
            words = style, home / "in", sorted((home / "in").iterdir()), home / "out"
            killer = [strace, "-o", "/dev/null", "-e", f"inject={calls}:signal=KILL:when={nth}"]
            status = call(
                *killer, *command_for(*words), status=None, env={"ASAN_OPTIONS": "detect_leaks=0"}
            ).returncode
            call(*command_for(*words))
            assert (home / "out").read_bytes() == expected
            assert set(os.listdir(home)) - {"mix.yaml"} == {"in", "out"}
            assert not os.listdir(home / "in")
            if status == 0:
                break
            kills += 1
    assert kills > 15


@takes_inputs
def test_100_rounds_killed_at_random_moments(tmp_path, output):
    chance, sources, folder = random.Random(1), fill(tmp_path / "in", 20), tmp_path / "in"
    start = time.monotonic()
    merge(*BOTH, folder, "-o", output)
    duration = time.monotonic() - start
    for index in range(100):
        sources += fill(folder, 20, len(sources))
        words = STYLES[index % 2], folder, [], output
        for _ in range(1 + index % 3):
            process = subprocess.Popen(command_for(*words))
            time.sleep(chance.uniform(0, min(duration, 0.05)))
            process.kill()
            assert process.wait() in (0, -signal.SIGKILL)
        call(*command_for(*words))
        assert not os.listdir(folder)
    assert output.read_bytes() == merge(*sources)


@takes_inputs
@pytest.mark.parametrize("pattern", ["%p.profraw", "pool-%2m.profraw"])
def test_a_loop_beside_a_running_test_suite(pattern, tmp_path, output):
    (tmp_path / "p.c").write_text("int main(void) { return 0; }\n")
    call(tool("clang"), "-fprofile-instr-generate", "p.c", "-o", "p", cwd=tmp_path)
    folder = tmp_path / "raw"
    folder.mkdir()
    environment = os.environ | {"LLVM_PROFILE_FILE": str(folder / pattern)}
    script = ["sh", "-c", "for i in $(seq 200); do ./p; done"]
    suites = [subprocess.Popen(script, cwd=tmp_path, env=environment) for _ in range(3)]
    while any(suite.poll() is None for suite in suites):
        result = run("merge", *BOTH, folder, "-o", output, status=None)
        assert result.returncode == 0 or "run the command again" in result.err
    merge(*BOTH, folder, "-o", output)
    assert [record.counts for record in merged(output).values()] == [[600]]
    assert not any(path.stat().st_size for path in folder.iterdir())
