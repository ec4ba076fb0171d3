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

# The schema that every run carries.
set(PATHPROF_SCHEMA ${generated}/schema.pb CACHE INTERNAL "")
add_custom_command(
  OUTPUT ${PATHPROF_SCHEMA}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --descriptor_set_out ${PATHPROF_SCHEMA}
          proto/profile.proto
  DEPENDS profile.proto VERBATIM)
add_custom_target(pathprof-schema DEPENDS ${PATHPROF_SCHEMA})
