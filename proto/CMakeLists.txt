find_package(Protobuf REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

foreach(name module profile)
  add_custom_command(
    OUTPUT ${generated}/proto/${name}.pb.cc ${generated}/proto/${name}.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated} proto/${name}.proto
    DEPENDS ${name}.proto VERBATIM)
  add_library(pathprof-${name}-proto STATIC ${generated}/proto/${name}.pb.cc)
  target_link_libraries(pathprof-${name}-proto PUBLIC protobuf::libprotobuf)
  target_include_directories(pathprof-${name}-proto SYSTEM PUBLIC ${generated})
endforeach()

# The schema as plain constants, for the runtime. They have an include directory of their own, so
# that it cannot reach protoc's classes.
add_executable(pathprof-print-constants print_constants.cpp)
target_link_libraries(pathprof-print-constants PRIVATE protobuf::libprotobuf)
set_target_properties(pathprof-print-constants
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(constants ${CMAKE_CURRENT_BINARY_DIR}/constants)
file(MAKE_DIRECTORY ${constants}/proto)
add_custom_command(
  OUTPUT ${constants}/proto/constants.h
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --descriptor_set_out schema.pb
          proto/profile.proto
  COMMAND pathprof-print-constants schema.pb > ${constants}/proto/constants.h
  DEPENDS profile.proto pathprof-print-constants VERBATIM)
add_custom_target(pathprof-constants-header DEPENDS ${constants}/proto/constants.h)
add_library(pathprof-constants INTERFACE)
target_include_directories(pathprof-constants SYSTEM INTERFACE ${constants})
add_dependencies(pathprof-constants pathprof-constants-header)
