pathprof_tools_folder(tools-compare USES tools-latency)
