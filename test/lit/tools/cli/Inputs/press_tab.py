"""Types a line and a tab into zsh, with a folder of completions, and prints the resulting line."""

import os
import pty
import re
import sys

folder, line = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execvpe("zsh", ["zsh", "-f"], {**os.environ, "TERM": "vt100"})


def read_until(pattern):
    shown = b""
    while not (found := re.search(pattern, shown)):
        shown += os.read(terminal, 4096)
    return found


os.write(terminal,
         f"fpath=({folder} $fpath); autoload compinit; compinit -uD; bindkey -e; ".encode())
os.write(terminal, b'tell() { print "\\nline<$BUFFER>" }; zle -N tell; bindkey ^T tell; ')
os.write(terminal, b"echo ready$((1 + 1))\n")
read_until(rb"ready2[\s\S]*\x1b\[\?2004h")
os.write(terminal, line.encode() + b"\t\x14")
print(read_until(rb"\nline<(.*)>").group(1).decode())
os.close(terminal)
