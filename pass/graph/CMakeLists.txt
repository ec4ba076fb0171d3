# Algorithms on plain graphs, with nothing of the compiler in them.
pathprof_folder(pass-graph)
# libstdc++ 12 uses a deprecated function of its own in stable_sort.
target_compile_options(pass-graph PRIVATE -Wno-deprecated-declarations)
