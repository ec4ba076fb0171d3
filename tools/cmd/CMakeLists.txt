set(bash_completions ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
set(zsh_completions ${PROJECT_BINARY_DIR}/share/zsh/site-functions)
file(MAKE_DIRECTORY ${bash_completions} ${zsh_completions})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/bash-completion ${PROJECT_BINARY_DIR}/share/zsh
        DESTINATION share)

# Builds the current folder as the command pathprof-NAME, which may use the given folders.
function(pathprof_command name)
  pathprof_tools_folder(tools-cmd-${name} EXCLUDE main.cpp USES tools-cli ${ARGN})
  add_executable(pathprof-${name} main.cpp)
  target_link_libraries(pathprof-${name} PRIVATE tools-cmd-${name})
  install(TARGETS pathprof-${name} DESTINATION bin)
  add_custom_command(
    TARGET pathprof-${name} POST_BUILD
    COMMAND pathprof-${name} --completion=bash > ${bash_completions}/pathprof-${name}
    COMMAND pathprof-${name} --completion=zsh > ${zsh_completions}/_pathprof-${name})
endfunction()

set(commands diff export merge show)
foreach(command IN LISTS commands)
  add_subdirectory(${command})
endforeach()
