# The runtime and the stub are compiled for each processor and turned into assembly, which the pass
# puts into the units that it instruments.

set(llvm_bin ${LLVM_${PATHPROF_OLDEST_LLVM}_BIN_DIR})
set(generated ${PROJECT_BINARY_DIR}/generated/runtime)

# -nostdinc++ keeps the C++ library out. For -mgeneral-regs-only, see arch/machine.h.
set(flags -Os -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-builtin
          -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-jump-tables
          -nostdinc++ -mgeneral-regs-only -Werror=global-constructors)

set(flags_x86_64 -fno-plt)

# One copy serves every program: one with branch protection or a shadow call stack, and one that is
# linked without libgcc, which has the outline atomics. For x28, see
# arch/aarch64/vector_registers.h.
set(flags_aarch64 -mbranch-protection=standard -ffixed-x18 -ffixed-x28 -mno-outline-atomics)

foreach(processor IN LISTS PATHPROF_PROCESSORS)
  if(NOT processor STREQUAL PATHPROF_HOST_PROCESSOR)
    list(APPEND flags_${processor} --target=${processor}-linux-gnu -nostdlibinc
         -idirafter ${PATHPROF_${processor}_HEADERS})
  endif()
endforeach()

# A folder that is compiled to bitcode by the oldest LLVM's clang, whichever compiler builds the
# rest. The target's property BITCODE_${processor} lists the results. The target itself is never built:
# it holds the include directories, and tells clang-tidy and editors how the files are compiled.
function(pathprof_runtime_folder target)
  pathprof_folder(${target} TYPE OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
  target_compile_options(${target} PRIVATE ${flags})
  get_target_property(sources ${target} SOURCES)
  foreach(processor IN LISTS PATHPROF_PROCESSORS)
    set(bitcode)
    foreach(source IN LISTS sources)
      set(name ${source}.${processor})
      add_custom_command(
        OUTPUT ${name}.bc
        COMMAND ${llvm_bin}/clang++ -std=c++20 -Wall -Wextra ${flags} ${flags_${processor}}
                "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
                -DPATHPROF_VERSION="${PROJECT_VERSION}" -MD -MF ${name}.d -flto
                -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${name}.bc
        DEPENDS ${source} DEPFILE ${name}.d COMMAND_EXPAND_LISTS VERBATIM)
      list(APPEND bitcode ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    endforeach()
    add_custom_target(${target}-${processor} DEPENDS ${bitcode})
    add_dependencies(${target}-${processor} pathprof-constants-header)
    set_target_properties(${target} PROPERTIES BITCODE_${processor} "${bitcode}")
  endforeach()
endfunction()

# Makes ${name}.${processor}.s from the folders that follow `group`. Only the symbols that match
# `exports` are not local.
function(pathprof_assembly processor name exports group)
  foreach(folder IN LISTS ARGN)
    get_target_property(files runtime-${folder} BITCODE_${processor})
    list(APPEND bitcode ${files})
    list(APPEND targets runtime-${folder}-${processor})
  endforeach()
  string(APPEND name .${processor})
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

file(MAKE_DIRECTORY ${generated})
foreach(processor IN LISTS PATHPROF_PROCESSORS)
  pathprof_assembly(${processor} runtime __pathprof_runtime,__fork_handler,__funcs_on_quick_exit ""
                    system memory record output lifecycle)
  pathprof_assembly(${processor} stub __start_pathprof_* __pathprof_v4_stub stub)
  list(APPEND assembly ${generated}/runtime.${processor}.s ${generated}/stub.${processor}.s)
endforeach()
add_custom_target(pathprof-assembly DEPENDS ${assembly})

add_subdirectory(shared)
