pathprof_tools_folder(
  test-fuzz EXCLUDE fuzzer.cpp
  USES test-support tools-merge tools-report-listing tools-report-text tools-report-json
       tools-report-html tools-export)

# Only the script `run` builds this, with the sanitizers on for all the code.
add_executable(pathprof-fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(pathprof-fuzzer PRIVATE test-fuzz)
target_link_options(pathprof-fuzzer PRIVATE -fsanitize=fuzzer)
