include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
# The runtime and the stub are compiled and turned into assembly, which the pass puts into the units
# that it instruments.

add_subdirectory(abi)

set(llvm_bin ${LLVM_${PATHPROF_OLDEST_LLVM}_BIN_DIR})
set(generated ${PROJECT_BINARY_DIR}/generated/runtime)
set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
file(MAKE_DIRECTORY ${generated})

set(runtime_sources arena.cpp clock.cpp counters.cpp dynamic_symbols.cpp entry.cpp live_file.cpp
                    output.cpp own_stack.cpp process.cpp settings.cpp signals.cpp threads.cpp
                    timing.cpp tree.cpp)

# -nostdinc++ keeps the C++ library out. For -mgeneral-regs-only, see machine.h.
set(flags -Os -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-plt -fno-builtin
          -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-jump-tables
          -nostdinc++ -mgeneral-regs-only -Werror=global-constructors)

add_custom_command(
  OUTPUT ${generated}/schema.inc
  COMMAND ${CMAKE_COMMAND} -DINPUT=${PATHPROF_SCHEMA} -DOUTPUT=${generated}/schema.inc
          -P ${scripts}/list_bytes.cmake
  DEPENDS pathprof-schema ${PATHPROF_SCHEMA} ${scripts}/list_bytes.cmake VERBATIM)

add_executable(pathprof-embed embed/main.cpp)
set_target_properties(pathprof-embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pathprof-embed PRIVATE llvm-${PATHPROF_OLDEST_LLVM}-headers
                                             ${LLVM_${PATHPROF_OLDEST_LLVM}_LIB_DIR}/libLLVM.so)

# Makes ${name}.s, in which only the symbols that match `exports` are not local.
function(pathprof_assembly name exports group)
  foreach(source IN LISTS ARGN)
    add_custom_command(
      OUTPUT ${source}.bc
      COMMAND ${llvm_bin}/clang++ -std=c++20 -Wall -Wextra ${flags} -I${PROJECT_SOURCE_DIR}
              -I${PROJECT_BINARY_DIR}/generated -DPATHPROF_VERSION="${PROJECT_VERSION}"
              -MD -MF ${source}.d -flto -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.bc
      DEPENDS ${source} ${generated}/schema.inc DEPFILE ${source}.d VERBATIM)
    list(APPEND bitcode ${source}.bc)
  endforeach()
  add_custom_command(
    OUTPUT ${generated}/${name}.s
    COMMAND ${llvm_bin}/llvm-link ${bitcode} -o ${name}.linked.bc
    COMMAND ${llvm_bin}/opt -passes=internalize,default<Os> -internalize-public-api-list=${exports}
            ${name}.linked.bc -o ${name}.optimized.bc
    COMMAND ${llvm_bin}/llc -O2 -relocation-model=pic -filetype=obj ${name}.optimized.bc
            -o ${name}.whole.o
    COMMAND pathprof-embed ${name}.whole.o ${group} > ${generated}/${name}.s
    DEPENDS ${bitcode} pathprof-embed VERBATIM)
endfunction()

pathprof_assembly(runtime __pathprof_runtime "" ${runtime_sources})
pathprof_assembly(stub __pathprof_v* __pathprof_v2_stub stub.cpp)
add_custom_target(pathprof-assembly DEPENDS ${generated}/runtime.s ${generated}/stub.s)

# For programs whose main is not instrumented.
add_custom_command(OUTPUT runtime.o
                   COMMAND ${llvm_bin}/clang -Wa,--noexecstack -c ${generated}/runtime.s -o runtime.o
                   DEPENDS pathprof-assembly ${generated}/runtime.s VERBATIM)
add_library(pathprof-rt-static STATIC runtime.o)
set_target_properties(pathprof-rt-static PROPERTIES OUTPUT_NAME pathprof-rt LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_library(pathprof-rt SHARED shared_entry.cpp)
target_link_libraries(pathprof-rt PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,pathprof-rt-static>")
set_target_properties(pathprof-rt PROPERTIES LINKER_LANGUAGE C)
target_link_options(pathprof-rt PRIVATE LINKER:--no-undefined,--as-needed,-z,now)

# Never built: it tells clang-tidy and editors how these files are compiled.
add_library(pathprof-runtime-sources OBJECT EXCLUDE_FROM_ALL ${runtime_sources} stub.cpp)
target_compile_options(pathprof-runtime-sources PRIVATE ${flags})

configure_file(pathprof.h ${PROJECT_BINARY_DIR}/include/pathprof.h COPYONLY)
install(TARGETS pathprof-rt pathprof-rt-static DESTINATION lib)
install(FILES pathprof.h DESTINATION include)
