find_package(Python3 REQUIRED COMPONENTS Interpreter)

include_directories(${PROJECT_SOURCE_DIR})
add_subdirectory(browser)
add_subdirectory(unit)
add_subdirectory(fuzz)

# Each folder of lit tests runs once for each LLVM.
file(GLOB suites LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lit CONFIGURE_DEPENDS
     lit/*)
list(FILTER suites EXCLUDE REGEX "\\.|^Inputs$|^__")
foreach(version IN LISTS PATHPROF_LLVM_VERSIONS)
  find_program(LLVM_${version}_LIT NAMES lit lit.py REQUIRED NO_DEFAULT_PATH
               PATHS ${LLVM_${version}_BIN_DIR} ${LLVM_${version}_BIN_DIR}/../build/utils/lit)
  foreach(suite IN LISTS suites)
    add_test(NAME lit-${suite}-llvm${version}
             COMMAND Python3::Interpreter ${LLVM_${version}_LIT} -sv
                     -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${version}
                     ${CMAKE_CURRENT_SOURCE_DIR}/lit/${suite})
  endforeach()
endforeach()
