# Turns markers into code, and adds all that an instrumented unit carries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pathprof_pass_folder(lower USES ir target pgo optimize LINKS pass-embedded PkgConfig::zstd)
