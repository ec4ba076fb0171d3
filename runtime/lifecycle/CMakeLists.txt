pathprof_runtime_folder(runtime-lifecycle USES runtime-output)
