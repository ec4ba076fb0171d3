add_library(pathprof-test-support STATIC text_profile.cpp)
target_link_libraries(pathprof-test-support PUBLIC pathprof-tools)

add_executable(text-profile text_profile_main.cpp)
target_link_libraries(text-profile PRIVATE pathprof-test-support)
set_target_properties(text-profile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
