# Finds each supported LLVM that is installed with its headers and its clang. LLVM's own CMake
# package cannot be loaded for two versions at once, so this asks llvm-config.
#
# Sets PATHPROF_LLVM_VERSIONS (oldest first), PATHPROF_OLDEST_LLVM, and for each version N:
#   LLVM_N_BIN_DIR, LLVM_N_LIB_DIR, LLVM_N_INCLUDE_DIR
#   llvm-N-headers, a target to compile against

set(PATHPROF_SUPPORTED_LLVM 19 22)
set(PATHPROF_LLVM_VERSIONS)

foreach(version IN LISTS PATHPROF_SUPPORTED_LLVM)
  find_program(LLVM_${version}_CONFIG llvm-config-${version})
  if(NOT LLVM_${version}_CONFIG)
    continue()
  endif()
  foreach(part bin lib include)
    string(TOUPPER ${part} name)
    execute_process(COMMAND ${LLVM_${version}_CONFIG} --${part}dir
                    OUTPUT_VARIABLE LLVM_${version}_${name}_DIR
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  if(EXISTS ${LLVM_${version}_INCLUDE_DIR}/llvm/Pass.h AND EXISTS ${LLVM_${version}_BIN_DIR}/clang)
    list(APPEND PATHPROF_LLVM_VERSIONS ${version})
    add_library(llvm-${version}-headers INTERFACE)
    target_include_directories(llvm-${version}-headers SYSTEM
                               INTERFACE ${LLVM_${version}_INCLUDE_DIR})
  endif()
endforeach()

if(NOT PATHPROF_LLVM_VERSIONS)
  list(JOIN PATHPROF_SUPPORTED_LLVM " or " wanted)
  message(FATAL_ERROR "pathprof needs clang-N and llvm-N-dev for N = ${wanted}. "
                      "scripts/build installs them.")
endif()
list(GET PATHPROF_LLVM_VERSIONS 0 PATHPROF_OLDEST_LLVM)
message(STATUS "Building plugins for LLVM ${PATHPROF_LLVM_VERSIONS}")
