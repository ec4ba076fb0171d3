pathprof_tools_folder(tools-report-text USES tools-compare tools-report-selection)
