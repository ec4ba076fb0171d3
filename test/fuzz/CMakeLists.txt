add_library(pathprof-fuzzing STATIC exercise.cpp fuzz_input.cpp)
target_link_libraries(pathprof-fuzzing PUBLIC pathprof-test-support pathprof-llvm-profile-data)

# Only the script `run` builds this, with the sanitizers on for all the code.
add_executable(pathprof-fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(pathprof-fuzzer PRIVATE pathprof-fuzzing)
target_link_options(pathprof-fuzzer PRIVATE -fsanitize=fuzzer)
