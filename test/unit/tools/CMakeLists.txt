# The tests of all the readers' folders are one program, which is linked once.
pathprof_unit_tests(tools-tests test-fuzz)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
target_sources(tools-tests PRIVATE ${sources})
target_compile_definitions(tools-tests PRIVATE PATHPROF_TEST_DIR="${PROJECT_SOURCE_DIR}/test")
target_precompile_headers(tools-tests PRIVATE precompiled.h)
