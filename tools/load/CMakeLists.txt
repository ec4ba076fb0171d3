pathprof_tools_folder(tools-load USES tools-sum runtime-abi)
target_include_directories(tools-load PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
