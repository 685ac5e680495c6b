import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import BUILD, call

FAULTY = Path(os.environ.get("PROFMERGE_FAULTY", BUILD / "tests/robustness/profmerge-faulty"))


def _settings(faults):
    return {f"FAULT_{name}": setting for name, setting in faults.items()}


def _default_signals():
    # A shell starts background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Faulty:
    """The program with faults.c linked in."""

    def run(self, words, cwd, **faults):
        """The result's `strikes` says how many of the faults came about."""
        result = call(FAULTY, *words, cwd=cwd, env=_settings(faults), status=None)
        result.strikes = result.err.count("[fault]\n")
        result.err = result.err.replace("[fault]\n", "")
        return result

    def interrupt(self, words, cwd, action, **faults):
        """Calls `action` with the process while it is stopped. None if it never stopped."""
        with subprocess.Popen(
            [FAULTY, *words], cwd=cwd, env=os.environ | _settings(faults), text=True,
            stderr=subprocess.PIPE, preexec_fn=_default_signals,
        ) as process:
            state = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            if state.si_code != os.CLD_STOPPED:
                assert process.wait() == 0
                return None
            try:
                action(process)
            finally:
                process.send_signal(signal.SIGCONT)
            process.err = process.communicate()[1]
        return process


@pytest.fixture
def faulty():
    if not FAULTY.exists():
        pytest.skip("needs glibc or a static program, and no ThreadSanitizer")
    return Faulty()
