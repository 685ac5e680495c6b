"""Runs the program on a pseudo-terminal."""

import fcntl
import os
import pty
import struct
import subprocess
import termios

from support import PROFMERGE


def on_terminal(*arguments, env=None, size=(24, 80), on_output=None):
    """All that it writes there. `on_output` gets what has come so far."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    command = [PROFMERGE, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    output = b""
    try:
        while chunk := os.read(screen, 65536):
            output += chunk
            if on_output:
                on_output(output)
    except OSError:  # the other end has closed
        pass
    os.close(screen)
    assert process.wait() == 0
    return output.decode().replace("\r\n", "\n")
