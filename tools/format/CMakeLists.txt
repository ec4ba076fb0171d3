pathprof_tools_folder(tools-format USES tools-base)
