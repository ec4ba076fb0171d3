pathprof_tools_folder(tools-pgo USES tools-model)

# LLVM's profile writer is linked statically, so that the command needs no LLVM where it runs.
execute_process(COMMAND ${LLVM_${PATHPROF_OLDEST_LLVM}_CONFIG} --link-static --libfiles profiledata
                OUTPUT_VARIABLE profile_data COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(profile_data UNIX_COMMAND "${profile_data}")
target_link_libraries(tools-pgo PUBLIC llvm-${PATHPROF_OLDEST_LLVM}-headers ${profile_data}
                                       PkgConfig::TOOLS_LIBRARIES)
target_link_options(tools-pgo INTERFACE LINKER:--gc-sections)
