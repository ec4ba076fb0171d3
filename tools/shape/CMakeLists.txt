pathprof_tools_folder(tools-shape USES tools-model)
