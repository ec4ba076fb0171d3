configure_file(pathprof-cc ${PROJECT_BINARY_DIR}/bin/pathprof-cc COPYONLY)
file(CREATE_LINK pathprof-cc ${PROJECT_BINARY_DIR}/bin/pathprof-c++ SYMBOLIC)
configure_file(cache_key.h ${PROJECT_BINARY_DIR}/share/pathprof/cache_key.h COPYONLY)

install(PROGRAMS pathprof-cc ${PROJECT_BINARY_DIR}/bin/pathprof-c++ DESTINATION bin)
install(FILES cache_key.h DESTINATION share/pathprof)
