pathprof_folder(runtime-abi)
