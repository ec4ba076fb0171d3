pathprof_tools_folder(tools-report-selection USES tools-latency tools-timeline)
