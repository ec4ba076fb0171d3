# Builds the current folder as the command pathprof-NAME, which may use the given folders.
function(pathprof_command name)
  pathprof_tools_folder(tools-cmd-${name} EXCLUDE main.cpp USES tools-cli ${ARGN})
  add_executable(pathprof-${name} main.cpp)
  target_link_libraries(pathprof-${name} PRIVATE tools-cmd-${name})
  install(TARGETS pathprof-${name} DESTINATION bin)
endfunction()

set(commands diff export merge show)
foreach(command IN LISTS commands)
  add_subdirectory(${command})
endforeach()
