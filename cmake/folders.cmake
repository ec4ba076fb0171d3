# Makes each source folder one target, which can include only the folders that it says it uses.
#
# Sources include one another by their path from the root, as in "tools/model/profile.h". With the
# root on the include path, any file could include any other. So it is not: each folder gets an
# include directory of its own in the build tree, which holds one link, back to that folder.
#
#   build/folders/tools-model/tools/model -> tools/model
#
# An include of a folder that is not used, directly or through another, is then "file not found".
# A folder can use only those that were added before it, so there can be no cycle.

# Sets `result` to an include directory from which only the current folder can be reached.
function(pathprof_include_directory result)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
             OUTPUT_VARIABLE folder)
  string(REPLACE / - name ${folder})
  set(link ${PROJECT_BINARY_DIR}/folders/${name}/${folder})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${link} SYMBOLIC)
  set(${result} ${PROJECT_BINARY_DIR}/folders/${name} PARENT_SCOPE)
endfunction()

# pathprof_folder(TARGET [TYPE STATIC|OBJECT|SHARED|MODULE] [EXCLUDE FILE...] [USES TARGET...])
#
# Builds the current folder's .cpp files, but for those excluded, as a library (STATIC by default).
# A folder with none becomes an INTERFACE library.
function(pathprof_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TYPE "EXCLUDE;USES")
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${target} cannot use ${used}, which does not come before it.")
    endif()
  endforeach()

  file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCLUDE} "")
  if(NOT sources)
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  elseif(arg_TYPE)
    set(scope PUBLIC)
    add_library(${target} ${arg_TYPE} ${sources})
  else()
    set(scope PUBLIC)
    add_library(${target} STATIC ${sources})
  endif()
  pathprof_include_directory(includes)
  target_include_directories(${target} ${scope} ${includes})
  target_link_libraries(${target} ${scope} ${arg_USES})
endfunction()
