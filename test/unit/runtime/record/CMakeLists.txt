# The runtime's timers on a fake machine, with the readers' model to say what they recorded.
pathprof_unit_tests(record-tests test-support tools-model)
file(GLOB runtime CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/record/*.cpp)
list(FILTER runtime EXCLUDE REGEX "/(light|light_units|bursts|stack_samples).cpp$")
target_sources(record-tests PRIVATE fake_machine.cpp player.cpp random_program.cpp ${runtime}
               ${PROJECT_SOURCE_DIR}/runtime/memory/arena.cpp
               ${PROJECT_SOURCE_DIR}/runtime/memory/this_process.cpp)
target_include_directories(record-tests PRIVATE
                           $<TARGET_PROPERTY:runtime-record,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(record-tests pathprof-constants-header)
target_compile_options(record-tests PRIVATE -O1)  # It plays millions of calls.
