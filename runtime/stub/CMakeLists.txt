pathprof_runtime_folder(runtime-stub USES runtime-system)
