pathprof_tools_folder(test-support EXCLUDE text_profile_main.cpp USES tools-load)

add_executable(text-profile text_profile_main.cpp)
target_link_libraries(text-profile PRIVATE test-support)
set_target_properties(text-profile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
