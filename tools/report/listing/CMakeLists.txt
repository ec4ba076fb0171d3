pathprof_tools_folder(tools-report-listing USES tools-load)
target_link_libraries(tools-report-listing PRIVATE nlohmann_json::nlohmann_json)
