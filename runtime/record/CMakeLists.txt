pathprof_runtime_folder(runtime-record USES runtime-memory)
