pathprof_tools_folder(tools-sum USES tools-format)
