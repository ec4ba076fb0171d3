find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)

pathprof_unit_tests(runtime-tests protobuf::libprotobuf ZLIB::ZLIB)
file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER tests EXCLUDE REGEX /record/[^/]*$)  # They have a program of their own.
target_sources(runtime-tests PRIVATE ${tests} ${PROJECT_SOURCE_DIR}/runtime/memory/arena.cpp)
target_include_directories(runtime-tests PRIVATE
                           $<TARGET_PROPERTY:runtime-record,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(runtime-tests pathprof-constants-header)
target_compile_options(runtime-tests PRIVATE -fsanitize=thread)
target_link_options(runtime-tests PRIVATE -fsanitize=thread)
