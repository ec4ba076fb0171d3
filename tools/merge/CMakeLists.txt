pathprof_tools_folder(tools-merge USES tools-load)
