# The runtime and the stub are compiled and turned into assembly, which the pass puts into the units
# that it instruments.

set(llvm_bin ${LLVM_${PATHPROF_OLDEST_LLVM}_BIN_DIR})
set(generated ${PROJECT_BINARY_DIR}/generated/runtime)
file(MAKE_DIRECTORY ${generated})

# -nostdinc++ keeps the C++ library out. For -mgeneral-regs-only, see arch/machine.h.
set(flags -Os -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-plt -fno-builtin
          -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-jump-tables
          -nostdinc++ -mgeneral-regs-only -Werror=global-constructors)

# A folder that is compiled to bitcode by the oldest LLVM's clang, whichever compiler builds the
# rest. The target's property BITCODE lists the results. The target itself is never built: it holds
# the include directories, and tells clang-tidy and editors how the files are compiled.
function(pathprof_runtime_folder target)
  pathprof_folder(${target} TYPE OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
  target_compile_options(${target} PRIVATE ${flags})
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    add_custom_command(
      OUTPUT ${source}.bc
      COMMAND ${llvm_bin}/clang++ -std=c++20 -Wall -Wextra ${flags}
              "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
              -DPATHPROF_VERSION="${PROJECT_VERSION}" -MD -MF ${source}.d -flto
              -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.bc
      DEPENDS ${source} DEPFILE ${source}.d COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND bitcode ${CMAKE_CURRENT_BINARY_DIR}/${source}.bc)
  endforeach()
  add_custom_target(${target}-bitcode DEPENDS ${bitcode})
  add_dependencies(${target}-bitcode pathprof-constants-header)
  set_target_properties(${target} PROPERTIES BITCODE "${bitcode}")
endfunction()

# Makes ${name}.s from the folders that follow `group`. Only the symbols that match `exports` are
# not local.
function(pathprof_assembly name exports group)
  foreach(folder IN LISTS ARGN)
    get_target_property(files runtime-${folder} BITCODE)
    list(APPEND bitcode ${files})
    list(APPEND targets runtime-${folder}-bitcode)
  endforeach()
  add_custom_command(
    OUTPUT ${generated}/${name}.s
    COMMAND ${llvm_bin}/llvm-link ${bitcode} -o ${name}.linked.bc
    COMMAND ${llvm_bin}/opt -passes=internalize,default<Os> -internalize-public-api-list=${exports}
            ${name}.linked.bc -o ${name}.optimized.bc
    COMMAND ${llvm_bin}/llc -O2 -relocation-model=pic -filetype=obj ${name}.optimized.bc
            -o ${name}.whole.o
    COMMAND pathprof-embed ${name}.whole.o ${group} > ${generated}/${name}.s
    DEPENDS ${targets} ${bitcode} pathprof-embed VERBATIM)
endfunction()

# Lowest first. The first three have no code for any one processor, and the tools use them too.
foreach(folder abi base encode arch system memory record output lifecycle stub embed)
  add_subdirectory(${folder})
endforeach()

pathprof_assembly(runtime __pathprof_runtime "" system memory record output lifecycle)
pathprof_assembly(stub __start_pathprof_* __pathprof_v4_stub stub)
add_custom_target(pathprof-assembly DEPENDS ${generated}/runtime.s ${generated}/stub.s)

add_subdirectory(shared)
