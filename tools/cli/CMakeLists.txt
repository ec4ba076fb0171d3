pathprof_tools_folder(tools-cli USES tools-load tools-timeline)
target_link_libraries(tools-cli PUBLIC CLI11::CLI11)
