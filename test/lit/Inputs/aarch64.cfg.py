"""Has clang compile for AArch64, and has case.py run what it makes in an emulator."""

config = globals()["config"]
params = globals()["lit_config"].params

if "x86_64" in config.available_features:
    config.available_features.add("cross")
config.available_features -= {"x86_64", "root"}
config.available_features |= {"aarch64", "emulated"}
config.environment.update(
    CCC_OVERRIDE_OPTIONS="# ^--target=aarch64-linux-gnu",
    EMULATOR=params.get("emulator", "qemu-aarch64"),
    QEMU_LD_PREFIX="/usr/aarch64-linux-gnu",
    QEMU_CPU="max,pauth-impdef=on")  # The architecture's own signatures are slow to emulate.
