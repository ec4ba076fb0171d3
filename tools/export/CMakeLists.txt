pathprof_tools_folder(tools-export USES tools-timeline tools-pgo)
target_link_libraries(tools-export PRIVATE nlohmann_json::nlohmann_json)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(pprof ${generated}/tools/export/pprof.pb)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${pprof}.cc ${pprof}.h
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated} tools/export/pprof.proto
  DEPENDS pprof.proto VERBATIM)
target_sources(tools-export PRIVATE ${pprof}.cc)
target_include_directories(tools-export SYSTEM PRIVATE ${generated})
