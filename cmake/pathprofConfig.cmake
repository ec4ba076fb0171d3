# What find_package(pathprof) provides:
#
#   pathprof_instrument(<target>... [MODE all|paths|edges|time|light] [PREINLINE <bool>]
#                       [FIBERS <bool>] [CUT_PATHS <bool>] [INCLUDE <glob>...]
#                       [EXCLUDE <glob>...] [DETAIL trips|pairs...] [DETAIL_FOR <glob>...])
#   pathprof_optimize(<target> <profile>... [EXPORT_OPTIONS <option>...])
#   pathprof::header, for pathprof.h, and pathprof::runtime, for a program whose main is not
#   instrumented.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(pathprof_FOUND FALSE)
  set(pathprof_NOT_FOUND_MESSAGE "pathprof needs CMake 3.20 or later.")
  return()
endif()
cmake_policy(VERSION 3.20...3.25)

# The real path, because /lib can be a link to /usr/lib.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _pathprof_here)
get_filename_component(pathprof_PREFIX "${_pathprof_here}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY pathprof_PREFIX "${pathprof_PREFIX}")
unset(_pathprof_here)

if(NOT TARGET pathprof::header)
  add_library(pathprof::header INTERFACE IMPORTED)
  target_include_directories(pathprof::header INTERFACE "${pathprof_PREFIX}/include")
  add_library(pathprof::runtime INTERFACE IMPORTED)
  target_link_libraries(pathprof::runtime INTERFACE -Wl,--whole-archive
                        "${pathprof_PREFIX}/lib/libpathprof-rt.a" -Wl,--no-whole-archive)
endif()

# Sets `result` to those of C and CXX that are enabled, and stops unless clang compiles them.
function(_pathprof_languages result)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  foreach(language IN LISTS languages)
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      message(FATAL_ERROR "pathprof needs clang, but the ${language} compiler is "
              "${CMAKE_${language}_COMPILER}. Configure a new build folder with "
              "-DCMAKE_C_COMPILER=clang-N -DCMAKE_CXX_COMPILER=clang++-N.")
    endif()
  endforeach()
  set(${result} "${languages}" PARENT_SCOPE)
endfunction()

# Adds flags for one language, as a group, so that CMake does not drop a repeated -Xclang or -mllvm.
function(_pathprof_add_flags target language)
  set(group "SHELL:")
  foreach(flag IN LISTS ARGN)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" flag "${flag}")
    string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
    string(APPEND group " \"${flag}\"")
  endforeach()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${group}>")
endfunction()

# Has lld load the plugin, for link-time optimisation. Other linkers would refuse its flag, and any
# of a dozen settings may yet choose one. So clang is given a folder to search first, in which it
# finds an ld.lld that adds the flag.
function(_pathprof_prepare_links language version)
  get_property(prefix GLOBAL PROPERTY pathprof_PREFIX)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/pathprof-linkers")
  foreach(name ld.lld ld.lld-${version})
    execute_process(COMMAND "${CMAKE_${language}_COMPILER}" -print-prog-name=${name}
                    OUTPUT_VARIABLE linker OUTPUT_STRIP_TRAILING_WHITESPACE)
    execute_process(COMMAND "${linker}" --version OUTPUT_VARIABLE said ERROR_QUIET)
    if(NOT said MATCHES "LLD ${version}\\.")
      file(REMOVE "${folder}/${name}")
      continue()
    endif()
    set(words "${linker}" "--load-pass-plugin=${prefix}/lib/libpathprof.so")
    list(TRANSFORM words REPLACE "'" "'\\\\''")
    list(JOIN words "' '" words)
    file(WRITE "${folder}/${name}" "#!/bin/sh\nexec '${words}' \"$@\"\n")
    file(CHMOD "${folder}/${name}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                               GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  endforeach()

  # A library that is not linked by itself passes the option on to whatever links it.
  foreach(target IN LISTS ARGN)
    get_target_property(type ${target} TYPE)
    set(scope PRIVATE)
    if(type MATCHES "STATIC|OBJECT")
      set(scope INTERFACE)
    endif()
    target_link_options(${target} ${scope} "$<BUILD_INTERFACE:-B${folder}/>")
  endforeach()
endfunction()

function(pathprof_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "MODE;PREINLINE;FIBERS;CUT_PATHS"
                        "INCLUDE;EXCLUDE;DETAIL;DETAIL_FOR")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pathprof_instrument needs a target.")
  endif()
  get_property(prefix GLOBAL PROPERTY pathprof_PREFIX)

  set(settings)
  foreach(setting MODE PREINLINE FIBERS CUT_PATHS INCLUDE EXCLUDE DETAIL DETAIL_FOR)
    if(DEFINED arg_${setting})
      list(JOIN arg_${setting} "," value)
    else()
      list(JOIN PATHPROF_${setting} "," value)
    endif()
    if(value STREQUAL "")
      continue()
    elseif(setting MATCHES "PREINLINE|FIBERS|CUT_PATHS" AND value)
      set(value 1)
    elseif(setting MATCHES "PREINLINE|FIBERS|CUT_PATHS")
      set(value 0)
    endif()
    string(TOLOWER ${setting} flag)
    string(REPLACE _ - flag ${flag})
    list(APPEND settings -Xclang -mllvm -Xclang "-pathprof-${flag}=${value}")
  endforeach()

  _pathprof_languages(languages)
  foreach(language IN LISTS languages)
    string(REGEX MATCH "^[0-9]+" version "${CMAKE_${language}_COMPILER_VERSION}")
    set(plugin "${prefix}/lib/libpathprof-llvm${version}.so")
    if(NOT EXISTS "${plugin}")
      file(GLOB plugins RELATIVE "${prefix}/lib" "${prefix}/lib/libpathprof-llvm*.so")
      string(REGEX MATCHALL "[0-9]+" versions "${plugins}")
      list(JOIN versions " or " versions)
      message(FATAL_ERROR "pathprof needs clang ${versions}, but the ${language} compiler, "
              "${CMAKE_${language}_COMPILER}, is clang ${version}.")
    endif()
    foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
      _pathprof_add_flags(${target} ${language} "-fplugin=${plugin}"
                          "-fpass-plugin=${prefix}/lib/libpathprof.so" -Rpass=pathprof-lines
                          -idirafter "${prefix}/include" -D__LLVM_INSTR_PROFILE_GENERATE
                          ${settings})
    endforeach()
    _pathprof_prepare_links(${language} ${version} ${arg_UNPARSED_ARGUMENTS})
  endforeach()
endfunction()

function(pathprof_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXPORT_OPTIONS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pathprof_optimize needs a target and a profile.")
  endif()
  get_property(prefix GLOBAL PROPERTY pathprof_PREFIX)
  _pathprof_languages(languages)

  set(profiles)
  foreach(profile IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH profile)
    list(APPEND profiles "${profile}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})

  # The flags depend on the profile, so it is exported now and not during the build.
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/pathprof-${target}")
  execute_process(COMMAND "${prefix}/bin/pathprof-export" --format=profdata -o "${stem}.profdata"
                          "--flags-file=${stem}.flags" ${arg_EXPORT_OPTIONS} ${profiles}
                  RESULT_VARIABLE status ERROR_VARIABLE said ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${said}")
  elseif(said MATCHES "warning:")
    message(WARNING "${said}")
  endif()
  file(READ "${stem}.flags" flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")

  # Build tools do not see a profile change, but they do see a flag change.
  file(MD5 "${stem}.profdata" digest)
  foreach(language IN LISTS languages)
    _pathprof_add_flags(${target} ${language} ${flags} -DPATHPROF_PROFILE_MD5=${digest})
  endforeach()
endfunction()
