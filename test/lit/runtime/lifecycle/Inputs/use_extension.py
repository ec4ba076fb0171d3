"""Calls the extension in the current folder from four threads, a child and the main thread."""

import importlib
import os
import signal
import sys
import threading
from pathlib import Path


def caught_signals():
    status = Path("/proc/self/status").read_text().splitlines()
    return [line for line in status if line.startswith("SigCgt")]


signal.signal(signal.SIGINT, signal.default_int_handler)
sys.path.insert(0, os.getcwd())
before = caught_signals()
extension = importlib.import_module("extension")
assert (caught_signals() == before) == ("PATHPROF_SIGNALS" not in os.environ)

threads = [threading.Thread(target=extension.work) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()

if os.fork() == 0:
    extension.work()
    sys.exit()
os.wait()

try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    extension.work()

if sys.argv[1:] == ["terminate"]:
    signal.raise_signal(signal.SIGTERM)
