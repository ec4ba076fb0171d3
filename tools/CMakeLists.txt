include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(TOOLS_LIBRARIES REQUIRED IMPORTED_TARGET libmd libzstd RapidJSON re2 zlib)

# Everything but the mains. A command links only the objects that it uses.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/main/[^/]*$")
add_library(pathprof-tools STATIC ${sources})
target_link_libraries(
  pathprof-tools
  PUBLIC pathprof-module-proto pathprof-profile-proto runtime-encode llvm-${PATHPROF_OLDEST_LLVM}-headers
         absl::flat_hash_map absl::flat_hash_set absl::node_hash_map absl::statusor
         absl::str_format absl::strings absl::time CLI11::CLI11 nlohmann_json::nlohmann_json
         PkgConfig::TOOLS_LIBRARIES Threads::Threads
         ${LLVM_${PATHPROF_OLDEST_LLVM}_LIB_DIR}/libLLVMDemangle.a)

add_subdirectory(html)
set(pprof ${PROJECT_BINARY_DIR}/generated/tools/export/pprof.pb)
add_custom_command(
  OUTPUT ${pprof}.cc ${pprof}.h
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${PROJECT_BINARY_DIR}/generated
          tools/export/pprof.proto
  DEPENDS export/pprof.proto VERBATIM)
target_sources(pathprof-tools PRIVATE ${pprof}.cc)
target_link_libraries(pathprof-tools PRIVATE pathprof-page)

file(GLOB mains CONFIGURE_DEPENDS main/*.cpp)
foreach(main IN LISTS mains)
  cmake_path(GET main STEM command)
  add_executable(pathprof-${command} ${main})
  target_link_libraries(pathprof-${command} PRIVATE pathprof-tools)
  install(TARGETS pathprof-${command} DESTINATION bin)
endforeach()

# Linked statically, so that the command needs no LLVM where it runs.
execute_process(COMMAND ${LLVM_${PATHPROF_OLDEST_LLVM}_CONFIG} --link-static --libfiles profiledata
                OUTPUT_VARIABLE profile_data COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(profile_data UNIX_COMMAND "${profile_data}")
add_library(pathprof-llvm-profile-data INTERFACE)
target_link_libraries(pathprof-llvm-profile-data INTERFACE pathprof-tools ${profile_data}
                                                           PkgConfig::TOOLS_LIBRARIES)
target_link_libraries(pathprof-export PRIVATE pathprof-llvm-profile-data)
target_link_options(pathprof-export PRIVATE LINKER:--gc-sections)
