set(fuzzers framing decoder live tools)
list(TRANSFORM fuzzers APPEND _fuzzer.cpp OUTPUT_VARIABLE entry_points)
pathprof_tools_folder(
  test-fuzz EXCLUDE ${entry_points} mutator.cpp
  USES test-support tools-merge tools-report-listing tools-report-text tools-report-json
       tools-report-html tools-export)

# Only the script `run` builds these, with the sanitizers on for all the code that they use.
pathprof_include_directory(includes)
foreach(name IN LISTS fuzzers)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  target_include_directories(fuzz-${name} PRIVATE ${includes})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(fuzz-framing PRIVATE tools-format)
target_sources(fuzz-decoder PRIVATE mutator.cpp fuzz_input.cpp)
target_link_libraries(fuzz-decoder PRIVATE tools-load)
target_link_libraries(fuzz-live PRIVATE tools-load)
target_compile_definitions(
  fuzz-live PRIVATE PATHPROF_SAMPLES="${PROJECT_SOURCE_DIR}/test/lit/tools/load/Inputs")
target_sources(fuzz-tools PRIVATE mutator.cpp)
target_link_libraries(fuzz-tools PRIVATE test-fuzz)
