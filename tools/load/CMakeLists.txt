pathprof_tools_folder(tools-load USES tools-sum runtime-encode)
