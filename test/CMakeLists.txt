find_package(Python3 REQUIRED COMPONENTS Interpreter)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

foreach(version IN LISTS PATHPROF_LLVM_VERSIONS)
  list(APPEND lit_folders ${LLVM_${version}_BIN_DIR} ${LLVM_${version}_BIN_DIR}/../build/utils/lit)
endforeach()
find_program(LIT NAMES lit lit.py HINTS ${lit_folders} REQUIRED)

add_subdirectory(browser)
add_subdirectory(unit)
add_subdirectory(fuzz)

# Runs the lit tests in lit/${suite} with each of the LLVM versions that follow. lit keeps every core
# busy by itself, so CTest runs nothing beside it.
function(pathprof_lit_suite suite)
  foreach(version IN LISTS ARGN)
    add_test(NAME lit-${suite}-llvm${version}
             COMMAND Python3::Interpreter ${LIT} -sv
                     -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${version} -Dllvm_config=${LLVM_${version}_CONFIG}
                     ${CMAKE_CURRENT_SOURCE_DIR}/lit/${suite})
    set_tests_properties(lit-${suite}-llvm${version} PROPERTIES PROCESSORS ${cores})
  endforeach()
endfunction()

# What the compiler makes can differ between versions. So can the flags that it takes, which the
# build systems pass. The readers are the same for all.
pathprof_lit_suite(pass ${PATHPROF_LLVM_VERSIONS})
pathprof_lit_suite(runtime ${PATHPROF_LLVM_VERSIONS})
pathprof_lit_suite(install ${PATHPROF_LLVM_VERSIONS})
if(aarch64 IN_LIST PATHPROF_PROCESSORS)
  pathprof_lit_suite(aarch64 ${PATHPROF_LLVM_VERSIONS})
endif()
pathprof_lit_suite(tools ${PATHPROF_OLDEST_LLVM})

# What depends on the C library, again on Debian's musl. scripts/toolchains runs the rest there.
add_test(NAME lit-musl
         COMMAND Python3::Interpreter ${LIT} -sv -Dbuild=${PROJECT_BINARY_DIR} -Dlibc=musl
                 -Dllvm=${PATHPROF_OLDEST_LLVM} -Dllvm_config=${LLVM_${PATHPROF_OLDEST_LLVM}_CONFIG}
                 ${CMAKE_CURRENT_SOURCE_DIR}/lit/runtime/system)
set_tests_properties(lit-musl PROPERTIES PROCESSORS ${cores})
