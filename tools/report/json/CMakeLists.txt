pathprof_tools_folder(tools-report-json USES tools-compare tools-report-selection)
target_link_libraries(tools-report-json PRIVATE nlohmann_json::nlohmann_json)
