"""Configures lit. Run it as: lit.py -Dbuild=BUILD_FOLDER -Dllvm=VERSION TESTS...

With -Dlibc=musl, or -Dlibc=glibc-VERSION -Dlibc_prefix=FOLDER, the programs are built for that C
library and run on it. See Inputs/libc_drivers.py.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig

import lit.formats

config = globals()["config"]
params = globals()["lit_config"].params

build = os.path.abspath(params.get("build", "build"))
llvm = params.get("llvm", "19")
llvm_config = params.get("llvm_config", f"llvm-config-{llvm}")
llvm_bin = subprocess.check_output([llvm_config, "--bindir"], text=True).strip()
here = os.path.dirname(os.path.abspath(__file__))
plugin = f"{build}/lib/libpathprof.so"

config.name = f"pathprof-llvm{llvm}"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = f"{build}/test/lit-llvm{llvm}"
config.available_features |= {f"llvm{llvm}", platform.machine()}
if shutil.which("clang-14"):
    config.available_features.add("clang-14")
if os.path.exists(f"{llvm_bin}/../lib/LLVMgold.so"):
    config.available_features.add("LLVMgold")
if os.geteuid() == 0:
    config.available_features.add("root")

config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", llvm_bin, f"{llvm_bin}/../libexec/llvm", os.environ["PATH"]])
libc = params.get("libc", "host-libc")
config.environment["TESTED_LIBC"] = libc
config.available_features.add(libc)
if libc != "host-libc":
    config.name += f"-{libc}"
    config.test_exec_root += f"-{libc}"
    drivers = f"{config.test_exec_root}/drivers"
    subprocess.check_call([sys.executable, f"{here}/Inputs/libc_drivers.py", drivers, llvm_bin,
                           llvm, params.get("libc_prefix", libc)])
    config.environment["PATH"] = os.pathsep.join([drivers, config.environment["PATH"]])
config.environment["CPATH"] = f"{build}/include"
config.substitutions += [
    ("%case", f"%scratch && %python {here}/Inputs/case.py %plugin %s"),
    ("%expect", f"%python {here}/Inputs/expect.py"),
    ("%packets", f"%python {here}/Inputs/packets.py %s"),
    ("%same_as_clang", f"%python {here}/Inputs/same_as_clang.py %plugin"),
    ("%opt", f"opt -load-pass-plugin={plugin} -S"),
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%cc", f"clang -fpass-plugin={plugin}"),
    ("%cxx", f"clang++ -fpass-plugin={plugin}"),
    ("%plugin", plugin),
    ("%build", build),
    ("%root", os.path.dirname(os.path.dirname(here))),
    ("%inputs", f"{here}/Inputs"),
    ("%llvm", llvm),
    ("%python", sys.executable),
    ("%pyinclude", sysconfig.get_path("include")),
]
if params.get("processor", platform.machine()) != platform.machine():
    globals()["lit_config"].load_config(config, f"{here}/Inputs/{params['processor']}.cfg.py")
