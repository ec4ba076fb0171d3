# Reads C and C++ text just far enough to find a condition or a label. It has no LLVM in it.
pathprof_folder(pass-source)
