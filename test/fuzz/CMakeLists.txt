add_library(pathprof-fuzzing STATIC exercise.cpp fuzz_input.cpp)
target_link_libraries(pathprof-fuzzing PUBLIC pathprof-test-support pathprof-llvm-profile-data)

# RapidJSON 1.1 adds to the null pointer of an empty stack, to learn that the stack must grow.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*undefined")
  set_source_files_properties(${PROJECT_SOURCE_DIR}/tools/views/json.cpp TARGET_DIRECTORY
                              pathprof-tools PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()

# Only the script `run` builds this, with the sanitizers on for all the code.
add_executable(pathprof-fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(pathprof-fuzzer PRIVATE pathprof-fuzzing)
target_link_options(pathprof-fuzzer PRIVATE -fsanitize=fuzzer)
