pathprof_runtime_folder(runtime-output USES runtime-record)
