"""`./dev` installs what it needs, but asks a person first."""

import os
import pty
import shutil
from pathlib import Path

import pytest
from support import call

PACKAGES = Path(__file__).parent.parent / "packages.sh"


@pytest.mark.skipif(not shutil.which("apt-get"), reason="without apt, nothing is installed")
@pytest.mark.parametrize("answer, installs",
                         [(b"y\n", True), (b"n\n", False), (b"\n", False), (None, True)])
def test_sudo_waits_for_a_yes_on_a_terminal(answer, installs):
    script = (f"source '{PACKAGES}'; id() {{ echo 1000; }}; sudo() {{ echo \"sudo $*\"; }}; "
              "need profmerge-absent-package")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer or b"")
    source = {"stdin": terminal} if answer else {"input": b""}
    result = call("bash", "-c", script, status=0 if installs else 1, **source)
    os.close(keyboard)
    os.close(terminal)
    assert ("[y/N]" in result.err) == bool(answer)
    assert ("sudo apt-get update" in result.err) == installs
