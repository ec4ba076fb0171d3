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
add_dependencies(pathprof-loader ${plugins})
install(TARGETS pathprof-loader DESTINATION lib)
