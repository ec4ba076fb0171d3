# The readers: pathprof-show, pathprof-diff, pathprof-merge and pathprof-export.

find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(TOOLS_LIBRARIES REQUIRED IMPORTED_TARGET libdeflate libmd libzstd re2 zlib)

# As pathprof_folder, for a folder that uses tools-base and shares its precompiled header.
function(pathprof_tools_folder target)
  pathprof_folder(${target} ${ARGN})
  target_precompile_headers(${target} REUSE_FROM tools-base)
endfunction()

# Lowest first.
add_subdirectory(base)
add_subdirectory(format)
add_subdirectory(sum)
add_subdirectory(load)
add_subdirectory(merge)
add_subdirectory(model)
add_subdirectory(compare)
add_subdirectory(report/selection)
add_subdirectory(report/listing)
add_subdirectory(report/text)
add_subdirectory(report/json)
add_subdirectory(report/html)
add_subdirectory(pgo)
add_subdirectory(export)
add_subdirectory(cli)
add_subdirectory(cmd)
add_subdirectory(man)
