"""Writes a run as a later release might: from a schema with a new packet, field and enum value.

Usage: newer_writer.py ROOT HEADER_TEXT [--no-schema] > PROFILE
"""

import struct
import subprocess
import sys
import zlib
from pathlib import Path

root, header, *flags = sys.argv[1:]

schema = (Path(root) / "proto/profile.proto").read_text()
for anchor, addition in [
    ("oneof type {", "GpuKernel gpu_kernel = 40;"),
    ("message Context {", "uint64 cache_misses = 50;"),
    ("KIND_UNSPECIFIED = 0;", "MIGRATED = 60;"),
]:
    assert anchor in schema
    schema = schema.replace(anchor, anchor + addition)
schema += "message GpuKernel { string name = 1; uint64 launches = 2; }"
Path("newer.proto").write_text(schema)
subprocess.run(["protoc", "--descriptor_set_out=newer.pb", "newer.proto"], check=True)
descriptors = "".join(f"\\{byte:03o}" for byte in Path("newer.pb").read_bytes())

packets = [
    'magic: "PATHPROF"',
    f'header {{ program: "/bin/app" writer_version: "1.7.0" {header} }}',
    *([] if "--no-schema" in flags else [f'schema: "{descriptors}"']),
    'gpu_kernel { name: "blur" launches: 12 }',
    """thread { main: true threads: 1 contexts { kind: ROOT }
       contexts { kind: LIBRARY_TARGET target: "work" calls: 7 clocked_ns: 5 cache_misses: 3 } }""",
    'gpu_kernel { name: "sharpen" launches: 1 }',
    "ending { kind: MIGRATED }",
]
run = subprocess.check_output(["protoc", "--encode=pathprof.proto.Profile", "newer.proto"],
                              input="".join(f"packet {{ {p} }}" for p in packets).encode())
sys.stdout.buffer.write(run + b"\x0a\x07\x42\x05\x0d" + struct.pack("<I", zlib.crc32(run)))
