"""Runs a command on a terminal of the given width, and prints its output with escapes as ESC."""

import fcntl
import os
import pty
import struct
import subprocess
import sys
import termios

reader, terminal = pty.openpty()
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, int(sys.argv[1]), 0, 0))
command = subprocess.Popen(sys.argv[2:], stdout=terminal)
os.close(terminal)
try:
    while output := os.read(reader, 4096):
        sys.stdout.buffer.write(output.replace(b"\033", b"ESC").replace(b"\r", b""))
except OSError:  # Linux's way of saying that the other end is closed.
    pass
sys.exit(command.wait())
