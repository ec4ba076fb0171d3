pathprof_folder(runtime-arch)
