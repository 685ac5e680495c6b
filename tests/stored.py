"""What llvm-profdata 22 writes for commands on testdata, kept for machines that lack it.
store.sh renews it."""

import base64
import json
import os
import shlex
import tempfile
from functools import cache
from pathlib import Path

from support import TESTDATA, call, reference, run

FOLDER = TESTDATA / "llvm22"
SUBCOMMANDS = ("merge", "overlap", "show")


def relative(words):
    """Some reports name their inputs, so every command runs in testdata."""
    return [str(word).replace(f"{TESTDATA}/", "") for word in words]


def live(*words):
    if words[0] != "merge":
        return call(reference(), *words, cwd=TESTDATA).stdout
    # It writes binary sample profiles only where it can seek.
    with tempfile.TemporaryDirectory() as folder:
        call(reference(), *words, "-o", f"{folder}/out", cwd=TESTDATA)
        return Path(folder, "out").read_bytes()


def encode(output):
    """Text is a list of lines, so that a change can be reviewed."""
    if output.isascii() and b"\0" not in output:
        return output.decode().split("\n")
    return base64.b64encode(output).decode()


def decode(result):
    return "\n".join(result).encode() if isinstance(result, list) else base64.b64decode(result)


@cache
def results(subcommand):
    path = FOLDER / f"{subcommand}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def stored(*words):
    """The bytes that llvm-profdata 22 writes."""
    words = relative(words)
    command, known = shlex.join(words), results(words[0])
    if os.environ.get("PROFMERGE_TEST_STORING"):
        known[command] = encode(live(*words))
        text = json.dumps(known, indent=0, sort_keys=True)
        (FOLDER / f"{words[0]}.json").write_text(f"{text}\n")
    assert command in known, f"run tests/store.sh to store the result of: {command}"
    return decode(known[command])


def ours_and_stored(*words):
    """The text that profmerge writes, and that of llvm-profdata 22."""
    theirs = stored(*words).decode()
    return run(*relative(words), cwd=TESTDATA).out, theirs
