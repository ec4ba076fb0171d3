pathprof_folder(runtime-base USES runtime-abi)
