# The list of steps, and its place in clang's pipeline: libpathprof-llvmN.so.
pathprof_pass_folder(plugin USES ir target decide pgo place optimize lower light link)
foreach(version IN LISTS PATHPROF_LLVM_VERSIONS)
  # CMake's usual NAME_EXPORTS macro would be one that the precompiled header was built without.
  set_target_properties(pass-plugin-llvm${version} PROPERTIES OUTPUT_NAME pathprof-llvm${version}
                                                              DEFINE_SYMBOL "")
  install(TARGETS pass-plugin-llvm${version} DESTINATION lib)
endforeach()
