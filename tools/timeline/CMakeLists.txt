pathprof_tools_folder(tools-timeline USES tools-shape)
