pathprof_tools_folder(tools-latency USES tools-paths tools-shape)
