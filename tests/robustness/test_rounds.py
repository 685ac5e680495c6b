"""rounds.py, on three file systems. PROFMERGE_ROUNDS_SECONDS makes each run that long."""

import os
import sys
from pathlib import Path

import pytest
from support import EMULATED, ROOT, THOROUGH, call, takes_inputs, tool

SECONDS = os.environ.get("PROFMERGE_ROUNDS_SECONDS")
MOUNTS = {
    "ordinary": "",
    "tmpfs": "mount -t tmpfs none work",
    "overlayfs": "mkdir lower upper scratch && mount -t overlay overlay work "
                 "-o userxattr,lowerdir=lower,upperdir=upper,workdir=scratch",
}


@takes_inputs
@pytest.mark.skipif(EMULATED, reason="the emulator's own system calls would be counted")
@pytest.mark.parametrize("system", MOUNTS)
def test_every_run_is_counted_exactly_once(system, tmp_path):
    tool("strace"), tool("clang")
    (tmp_path / "work").mkdir()
    prefix = []
    if MOUNTS[system]:
        shell = [tool("unshare"), "--map-root-user", "--mount", "sh", "-c"]
        (tmp_path / "trial/work").mkdir(parents=True)
        if call(*shell, MOUNTS[system], cwd=tmp_path / "trial", status=None).returncode:
            pytest.skip(f"cannot mount {system}")
        prefix = [*shell, f'{MOUNTS[system]} && exec "$@"', "sh"]
    length = [10**9, SECONDS] if SECONDS else [100 if THOROUGH else 10]
    first_seed = list(MOUNTS).index(system) * 10**6
    player = sys.executable, Path(__file__).with_name("rounds.py")
    result = call(*prefix, *player, "work", first_seed, *length, cwd=tmp_path, status=None,
                  env={"PYTHONPATH": str(ROOT / "tests")}, timeout=None)
    print(f"{system}: {result.out}")
    assert result.returncode == 0, result.err
