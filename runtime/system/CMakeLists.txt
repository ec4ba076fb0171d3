pathprof_runtime_folder(runtime-system USES runtime-arch runtime-base)
