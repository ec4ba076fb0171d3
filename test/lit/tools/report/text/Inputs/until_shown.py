"""Runs a command on a terminal, and gives it a file through a FIFO only once it has shown a text.

Usage: until_shown.py TEXT FIFO FILE COMMAND...
"""

import os
import pty
import shutil
import subprocess
import sys

text, fifo, file, *arguments = sys.argv[1:]
reader, terminal = pty.openpty()
command = subprocess.Popen(arguments, stdout=terminal, stderr=terminal)
os.close(terminal)
shown = b""
while text.encode() not in shown:
    shown += os.read(reader, 4096)
with open(file, "rb") as source, open(fifo, "wb") as pipe:
    shutil.copyfileobj(source, pipe)
try:
    while output := os.read(reader, 4096):
        shown += output
except OSError:  # Linux's way of saying that the other end is closed.
    pass
sys.stdout.buffer.write(shown.replace(b"\r", b"\n"))
sys.exit(command.wait())
