pathprof_unit_tests(fuzz-tests pathprof-fuzzing)
target_compile_definitions(fuzz-tests PRIVATE PATHPROF_TEST_DIR="${PROJECT_SOURCE_DIR}/test")
