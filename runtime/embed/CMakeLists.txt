add_executable(pathprof-embed main.cpp)
set_target_properties(pathprof-embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pathprof-embed PRIVATE llvm-object)
