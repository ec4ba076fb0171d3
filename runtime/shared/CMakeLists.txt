# The runtime as libraries, for programs whose main is not instrumented.

add_custom_command(OUTPUT runtime.o
                   COMMAND ${llvm_bin}/clang -Wa,--noexecstack -c ${generated}/runtime.s -o runtime.o
                   DEPENDS pathprof-assembly ${generated}/runtime.s VERBATIM)
add_library(pathprof-rt-static STATIC runtime.o)
set_target_properties(pathprof-rt-static PROPERTIES OUTPUT_NAME pathprof-rt LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

pathprof_folder(pathprof-rt TYPE SHARED USES runtime-abi)
target_link_libraries(pathprof-rt PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,pathprof-rt-static>")
set_target_properties(pathprof-rt PROPERTIES LINKER_LANGUAGE C UNITY_BUILD OFF)
target_link_options(pathprof-rt PRIVATE LINKER:--no-undefined,--as-needed,-z,now)

install(TARGETS pathprof-rt pathprof-rt-static DESTINATION lib)
