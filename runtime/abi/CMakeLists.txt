pathprof_folder(runtime-abi)

configure_file(pathprof.h ${PROJECT_BINARY_DIR}/include/pathprof.h COPYONLY)
install(FILES pathprof.h DESTINATION include)
