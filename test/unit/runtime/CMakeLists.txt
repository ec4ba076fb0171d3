find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)

pathprof_unit_tests(runtime-tests protobuf::libprotobuf ZLIB::ZLIB)
target_sources(runtime-tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/arena.cpp)
target_compile_options(runtime-tests PRIVATE -fsanitize=thread)
target_link_options(runtime-tests PRIVATE -fsanitize=thread)
