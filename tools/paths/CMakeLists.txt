pathprof_tools_folder(tools-paths USES tools-model)
# libstdc++ 12 uses a deprecated function of its own in stable_sort.
target_compile_options(tools-paths PUBLIC -Wno-deprecated-declarations)
