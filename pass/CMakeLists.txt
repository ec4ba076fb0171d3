include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(pathprof-graph STATIC graph/path_numbering.cpp graph/spanning_tree.cpp)
# libstdc++ 12 uses a deprecated function of its own in stable_sort.
target_compile_options(pathprof-graph PRIVATE -Wno-deprecated-declarations)

list(TRANSFORM PATHPROF_LLVM_VERSIONS PREPEND clang- OUTPUT_VARIABLE compilers)
list(JOIN compilers " or " compilers)
add_library(pathprof-loader MODULE loader.cpp)
set_target_properties(pathprof-loader PROPERTIES OUTPUT_NAME pathprof LINKER_LANGUAGE C)
target_compile_definitions(pathprof-loader PRIVATE PATHPROF_COMPILERS="${compilers}")
target_compile_options(pathprof-loader PRIVATE -fno-exceptions)
install(TARGETS pathprof-loader DESTINATION lib)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/loader\\.cpp$")
set(assembly ${PROJECT_BINARY_DIR}/generated/runtime)
set_source_files_properties(unit_globals.cpp PROPERTIES
                            COMPILE_DEFINITIONS PATHPROF_ASSEMBLY_DIR="${assembly}"
                            OBJECT_DEPENDS "${assembly}/runtime.s;${assembly}/stub.s")

# A plugin takes LLVM's symbols from the compiler that loads it. NDEBUG must match that build's.
foreach(version IN LISTS PATHPROF_LLVM_VERSIONS)
  set(plugin pathprof-llvm${version})
  add_library(${plugin} MODULE ${sources})
  target_compile_definitions(${plugin} PRIVATE NDEBUG)
  target_compile_options(${plugin} PRIVATE -fno-exceptions -fvisibility-inlines-hidden)
  target_link_libraries(${plugin} PRIVATE llvm-${version}-headers pathprof-graph
                                          pathprof-module-proto PkgConfig::zstd)
  add_dependencies(${plugin} pathprof-assembly)
  add_dependencies(pathprof-loader ${plugin})
  install(TARGETS ${plugin} DESTINATION lib)
endforeach()
add_subdirectory(wrapper)
