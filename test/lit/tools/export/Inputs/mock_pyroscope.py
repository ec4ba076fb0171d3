"""Runs a command with $PYROSCOPE set to a server that takes Pyroscope's Push calls.

Usage: mock_pyroscope.py COMMAND...

Each profile that it accepts is saved as pushed-N.pb.gz, and its labels are printed.
"""

import base64
import http.server
import itertools
import json
import os
import subprocess
import sys
import threading

numbers = itertools.count(1)


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (series,) = request["series"]
        (sample,) = series["samples"]
        labels = {label["name"]: label["value"] for label in series["labels"]}
        is_valid = (self.path == "/push.v1.PusherService/Push"
                    and self.headers["Content-Type"] == "application/json"
                    and labels.get("__name__") and labels.get("service_name"))
        if is_valid:
            with open(f"pushed-{next(numbers)}.pb.gz", "wb") as file:
                file.write(base64.b64decode(sample["rawProfile"], validate=True))
            print(labels, flush=True)
        self.send_response(200 if is_valid else 400)
        self.end_headers()


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(sys.argv[1:], env={
    **os.environ, "PYROSCOPE": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}))
