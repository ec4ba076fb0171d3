# Chooses the processors that the plugin can compile for. Each needs its own copy of the runtime, and
# so the C library's headers for it.
#
# Sets PATHPROF_KNOWN_PROCESSORS, PATHPROF_HOST_PROCESSOR and PATHPROF_PROCESSORS, which has the host's
# first.

set(PATHPROF_KNOWN_PROCESSORS x86_64 aarch64)
set(PATHPROF_HOST_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
if(NOT PATHPROF_HOST_PROCESSOR IN_LIST PATHPROF_KNOWN_PROCESSORS)
  message(FATAL_ERROR "pathprof can be built on x86-64 and AArch64, but not on ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

option(PATHPROF_CROSS "Build the runtime for the other processor too" ON)
set(PATHPROF_PROCESSORS ${PATHPROF_HOST_PROCESSOR})
foreach(processor IN LISTS PATHPROF_KNOWN_PROCESSORS)
  if(processor STREQUAL PATHPROF_HOST_PROCESSOR OR NOT PATHPROF_CROSS)
    continue()
  endif()
  find_path(PATHPROF_${processor}_HEADERS gnu/stubs.h NO_DEFAULT_PATH
            PATHS /usr/${processor}-linux-gnu/include)
  if(PATHPROF_${processor}_HEADERS)
    list(APPEND PATHPROF_PROCESSORS ${processor})
  else()
    message(STATUS "Leaving out ${processor}: PATHPROF_${processor}_HEADERS does not name its glibc's")
  endif()
endforeach()
