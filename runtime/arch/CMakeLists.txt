pathprof_folder(runtime-arch USES runtime-abi)
