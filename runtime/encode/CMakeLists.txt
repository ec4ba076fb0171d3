pathprof_folder(runtime-encode USES runtime-base pathprof-constants)
