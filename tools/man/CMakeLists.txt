find_program(AWK awk REQUIRED)

set(man ${PROJECT_BINARY_DIR}/share/man)
configure_file(pathprof.7 ${man}/man7/pathprof.7 @ONLY)
configure_file(pathprof-cc.1 ${man}/man1/pathprof-cc.1 @ONLY)
get_directory_property(wrappers DIRECTORY ${PROJECT_SOURCE_DIR}/pass/wrapper DEFINITION wrappers)
list(REMOVE_ITEM wrappers pathprof-cc)
foreach(wrapper IN LISTS wrappers)
  file(CONFIGURE OUTPUT ${man}/man1/${wrapper}.1 CONTENT ".so man1/pathprof-cc.1\n")
endforeach()

get_directory_property(commands DIRECTORY ${PROJECT_SOURCE_DIR}/tools/cmd DEFINITION commands)
foreach(command IN LISTS commands)
  set(page ${man}/man1/pathprof-${command}.1)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${AWK} -v program=$<TARGET_FILE:pathprof-${command}> -v version=${PROJECT_VERSION}
            -v output=${page} -f ${CMAKE_CURRENT_SOURCE_DIR}/from_help.awk
    DEPENDS pathprof-${command} from_help.awk VERBATIM)
  list(APPEND pages ${page})
endforeach()
add_custom_target(pathprof-man ALL DEPENDS ${pages})

install(DIRECTORY ${man} DESTINATION share)
