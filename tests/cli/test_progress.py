"""The progress bar."""

import os
import re
import threading
import time

from support import merge, run, runs
from terminal import on_terminal

RAW = runs("clang22-ir")


def test_a_long_merge_shows_a_bar_and_erases_it(tmp_path):
    slow, has_shown = tmp_path / "slow", threading.Event()
    os.mkfifo(slow)

    def feed():
        has_shown.wait(60)
        slow.write_bytes(RAW[1].read_bytes())

    threading.Thread(target=feed, daemon=True).start()
    screen = on_terminal(
        "merge",
        RAW[0],
        slow,
        "-o",
        tmp_path / "out",
        env={"NO_COLOR": "1", "LC_ALL": "C"},
        on_output=lambda text: b"1/2 files" in text and has_shown.set(),
    )
    assert re.search(
        r"\[#* *\] 1/2 files  [\d.]+ KiB/[\d.]+ MiB  [\d.]+ KiB/s  \d+:\d\d left", screen
    )
    assert screen.endswith("\r\x1b[K") and "\x1b[3" not in screen
    assert (tmp_path / "out").read_bytes() == merge(*RAW[:2])


def test_there_is_no_bar_without_a_terminal(tmp_path):
    slow = tmp_path / "slow"
    os.mkfifo(slow)

    def feed():
        # Opening waits for the program, however slowly it starts. A bar would come a second later.
        with open(slow, "wb") as pipe:
            time.sleep(1.3)
            pipe.write(RAW[0].read_bytes())

    threading.Thread(target=feed, daemon=True).start()
    assert run("merge", slow).err == ""
