add_executable(pathprof-embed main.cpp)
set_target_properties(pathprof-embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pathprof-embed PRIVATE llvm-${PATHPROF_OLDEST_LLVM}-headers
                                             ${LLVM_${PATHPROF_OLDEST_LLVM}_LIB_DIR}/libLLVM.so)
