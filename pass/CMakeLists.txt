# pathprof_pass_folder(NAME [USES FOLDER...] [LINKS TARGET...])
#
# Makes the current folder the target pass-NAME-llvmN for each LLVM version N. It can include the
# folders in USES, as built for that version, and the targets in LINKS, which serve all versions.
# The folder `plugin` is what the compiler loads, and the others are linked into it.
function(pathprof_pass_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  set(type STATIC)
  if(name STREQUAL plugin)
    set(type MODULE)
  endif()
  foreach(version IN LISTS PATHPROF_LLVM_VERSIONS)
    set(target pass-${name}-llvm${version})
    list(TRANSFORM arg_USES REPLACE "^.+$" "pass-\\0-llvm${version}" OUTPUT_VARIABLE folders)
    pathprof_folder(${target} TYPE ${type} USES ${folders} ${arg_LINKS} llvm-${version}-headers)
    # A plugin takes LLVM's symbols from the compiler that loads it. Assertions would need some
    # that a release does not have.
    target_compile_definitions(${target} PRIVATE NDEBUG)
    # By default LLVM is built without RTTI, and then has no typeinfo for its classes.
    target_compile_options(${target} PRIVATE -fno-exceptions -fvisibility-inlines-hidden -fno-rtti)
    if(name STREQUAL ir)
      target_precompile_headers(${target} PRIVATE precompiled.h)
    else()
      target_precompile_headers(${target} REUSE_FROM pass-ir-llvm${version})
    endif()
  endforeach()
endfunction()

# Lowest first: a folder can use only those above it in this list.
add_subdirectory(graph)
add_subdirectory(source)
add_subdirectory(embedded)
add_subdirectory(ir)
add_subdirectory(target)
add_subdirectory(decide)
add_subdirectory(pgo)
add_subdirectory(place)
add_subdirectory(optimize)
add_subdirectory(lower)
add_subdirectory(light)
add_subdirectory(link)
add_subdirectory(plugin)
add_subdirectory(loader)
add_subdirectory(wrapper)
