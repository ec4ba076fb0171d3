# libpathprof.so, which opens the plugin for the LLVM that loads it.
pathprof_folder(pathprof-loader TYPE MODULE)
list(TRANSFORM PATHPROF_LLVM_VERSIONS PREPEND clang- OUTPUT_VARIABLE compilers)
list(JOIN compilers " or " compilers)
set_target_properties(pathprof-loader PROPERTIES OUTPUT_NAME pathprof)
foreach(version IN LISTS PATHPROF_LLVM_VERSIONS)
  string(APPEND releases "{${version},${LLVM_${version}_MINOR}},")
endforeach()
target_compile_definitions(pathprof-loader PRIVATE PATHPROF_COMPILERS="${compilers}"
                                                   PATHPROF_LLVM_RELEASES=${releases})
target_compile_options(pathprof-loader PRIVATE -fno-exceptions)
list(TRANSFORM PATHPROF_LLVM_VERSIONS PREPEND pass-plugin-llvm OUTPUT_VARIABLE plugins)

# Compiler caches hash the file that a flag names. So this one must change whenever a plugin does.
list(TRANSFORM plugins REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
set(build_id ${CMAKE_CURRENT_BINARY_DIR}/build_id.flags)
add_custom_command(
  OUTPUT ${build_id}
  COMMAND cat ${files} | md5sum | sed "s/ .*//; s/^/--build-id=0x/" > ${build_id}
  DEPENDS ${plugins} VERBATIM)
target_sources(pathprof-loader PRIVATE ${build_id})
target_link_options(pathprof-loader PRIVATE LINKER:@${build_id})
set_target_properties(pathprof-loader PROPERTIES LINK_DEPENDS ${build_id})

install(TARGETS pathprof-loader DESTINATION lib)
