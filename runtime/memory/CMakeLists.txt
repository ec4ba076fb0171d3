pathprof_runtime_folder(runtime-memory USES runtime-encode runtime-system)
