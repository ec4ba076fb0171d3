"""Fills a folder with a clang and a clang++ whose programs are built for another C library.

Usage: libc_drivers.py FOLDER LLVM_BIN_DIR LLVM_VERSION musl|PREFIX

musl is Debian's. PREFIX is a conda environment with an older glibc, and a libgcc and a libstdc++
for it. The programs name that glibc's own loader, so they run on it too.
"""

import platform
import shlex
import sys
from pathlib import Path

MACHINE = platform.machine()
LATER_FUNCTIONS = Path(__file__).resolve().with_name("later_functions.h")


def link(place, target):
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)
    place.symlink_to(target)


def musl_flags(folder):
    """Returns the flags for every command, for every link, and for a dynamic executable."""
    root = folder / "sysroot"
    link(root / "usr/lib", f"/usr/lib/{MACHINE}-linux-musl")
    link(root / "usr/include", f"/usr/include/{MACHINE}-linux-musl")
    for kernels in "linux", "asm-generic", f"{MACHINE}-linux-gnu/asm":
        link(root / "usr/local/include" / Path(kernels).name, f"/usr/include/{kernels}")
    gcc = max(Path("/usr/lib/gcc").glob(f"{MACHINE}-linux-gnu/*/crtbegin.o")).parent
    return ([f"--target={MACHINE}-linux-musl", f"--sysroot={root}", f"--gcc-install-dir={gcc}"],
            ["-static-libgcc"], [])


def glibc_flags(prefix):
    (root,) = prefix.glob("*-conda-linux-gnu/sysroot")
    (gcc,) = prefix.glob("lib/gcc/*/*")
    (loader,) = root.glob("lib64/ld-linux-*")
    libraries = [f"{root}/lib64", f"{root}/../lib"]
    # The tests are written for a glibc that has all these in one.
    parts = ["-lpthread", "-ldl", "-lrt", "-lutil"]
    return ([f"--sysroot={root}", f"--gcc-install-dir={gcc}"],
            [f"-L{libraries[1]}", "-Wl,--push-state,--as-needed", *parts, "-Wl,--pop-state"],
            [f"-Wl,--dynamic-linker={loader},--disable-new-dtags,-rpath,{':'.join(libraries)}"])


def main(folder, llvm_bin, version, libc):
    folder = Path(folder)
    always, linking, dynamic = map(
        shlex.join, musl_flags(folder) if libc == "musl" else glibc_flags(Path(libc)))
    for name in "clang", "clang++":
        compiler = shlex.join([f"{llvm_bin}/{name}", "-include", str(LATER_FUNCTIONS)])
        command = f'exec {compiler} {always} "$@"'
        link(folder / f"{name}-{version}", name)
        (folder / name).write_text(f"""#!/bin/sh
case " $* " in
  *" -c "* | *" -S "* | *" -E "* | *" -fsyntax-only "*) {command} ;;
  *" -r "* | *" -nostdlib "*) {command} ;;
  *" -shared "* | *" -static "* | *" -static-pie "*) {command} {linking} ;;
  *) {command} {linking} {dynamic} ;;
esac
""")
        (folder / name).chmod(0o755)


main(*sys.argv[1:])
