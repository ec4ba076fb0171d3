# Finds each supported LLVM that is installed with its headers and its clang. LLVM's own CMake
# package cannot be loaded for two versions at once, so this asks llvm-config.
#
# Sets PATHPROF_LLVM_VERSIONS (oldest first), PATHPROF_OLDEST_LLVM, and for each version N:
#   LLVM_N_BIN_DIR, LLVM_N_LIB_DIR, LLVM_N_INCLUDE_DIR, LLVM_N_MINOR
#   llvm-N-headers, a target to compile against
# and the target llvm-object, the oldest one's library for reading object files.

set(PATHPROF_SUPPORTED_LLVM 18 19 20 21 22)
set(PATHPROF_LLVM_VERSIONS)

function(pathprof_ask_llvm result config)
  execute_process(COMMAND ${config} ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

function(pathprof_has_version result config)
  pathprof_ask_llvm(found ${config} --version)
  if(NOT found MATCHES "^${version}\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

foreach(version IN LISTS PATHPROF_SUPPORTED_LLVM)
  find_program(LLVM_${version}_CONFIG NAMES llvm-config-${version} llvm-config
               VALIDATOR pathprof_has_version)
  set(config ${LLVM_${version}_CONFIG})
  if(NOT config)
    continue()
  endif()
  set(is_right TRUE)
  pathprof_has_version(is_right ${config})
  if(NOT is_right)
    message(FATAL_ERROR "LLVM_${version}_CONFIG is ${config}, which is not an llvm-config of LLVM "
                        "${version}.")
  endif()
  foreach(part bin lib include)
    string(TOUPPER ${part} name)
    pathprof_ask_llvm(LLVM_${version}_${name}_DIR ${config} --${part}dir)
  endforeach()
  if(NOT EXISTS ${LLVM_${version}_INCLUDE_DIR}/llvm/Pass.h OR
     NOT EXISTS ${LLVM_${version}_BIN_DIR}/clang)
    message(STATUS "Leaving out LLVM ${version}, which lacks its headers or its clang")
    continue()
  endif()
  list(APPEND PATHPROF_LLVM_VERSIONS ${version})
  pathprof_ask_llvm(whole_version ${config} --version)
  string(REGEX REPLACE "^[0-9]+\\.([0-9]+).*" "\\1" LLVM_${version}_MINOR ${whole_version})

  # LLVM's headers may stand among those of another protobuf or zstd, which must stay out of reach.
  set(headers ${PROJECT_BINARY_DIR}/folders/llvm-${version})
  file(MAKE_DIRECTORY ${headers})
  foreach(folder llvm llvm-c)
    file(CREATE_LINK ${LLVM_${version}_INCLUDE_DIR}/${folder} ${headers}/${folder} SYMBOLIC)
  endforeach()
  add_library(llvm-${version}-headers INTERFACE)
  target_include_directories(llvm-${version}-headers SYSTEM INTERFACE ${headers})
endforeach()

if(NOT PATHPROF_LLVM_VERSIONS)
  list(JOIN PATHPROF_SUPPORTED_LLVM ", " wanted)
  message(FATAL_ERROR "pathprof needs clang-N and llvm-N-dev, where N is one of ${wanted}. "
                      "scripts/build installs them, and -DLLVM_N_CONFIG names another llvm-config.")
endif()
list(GET PATHPROF_LLVM_VERSIONS 0 PATHPROF_OLDEST_LLVM)
message(STATUS "Building plugins for LLVM ${PATHPROF_LLVM_VERSIONS}")

# It is one shared library in a distribution, and many archives in LLVM's own releases.
pathprof_ask_llvm(libraries ${LLVM_${PATHPROF_OLDEST_LLVM}_CONFIG} --libfiles --system-libs object)
separate_arguments(libraries UNIX_COMMAND "${libraries}")
add_library(llvm-object INTERFACE)
target_link_libraries(llvm-object INTERFACE llvm-${PATHPROF_OLDEST_LLVM}-headers ${libraries})
