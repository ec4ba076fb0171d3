# The runtime as libraries, for programs whose main is not instrumented. Those for the host's processor
# go in lib/, and those for another in a folder there, such as lib/aarch64-linux-gnu/.
#
# The shared one names no C library, so it serves any, and none is needed to link it. The
# archive may go into a library, which one name would tie to glibc 2.34 (see system/libc.cpp).

# For clang-tidy and editors, as in pathprof_runtime_folder.
pathprof_folder(runtime-shared TYPE OBJECT USES runtime-abi)
set_target_properties(runtime-shared PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)

# A program keeps its branch protection only if each of its objects says that it has that.
set(marks_aarch64 -mmark-bti-property -mbranch-protection=standard)

foreach(processor IN LISTS PATHPROF_PROCESSORS)
  set(folder lib)
  set(target)
  set(linker)
  if(NOT processor STREQUAL PATHPROF_HOST_PROCESSOR)
    set(folder lib/${processor}-linux-gnu)
    set(target --target=${processor}-linux-gnu)
    set(linker -fuse-ld=lld)
  endif()
  set(clang ${llvm_bin}/clang ${target} ${marks_${processor}} -Qunused-arguments)
  set(library ${PROJECT_BINARY_DIR}/${folder}/libpathprof-rt)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder} ${CMAKE_CURRENT_BINARY_DIR}/${processor})
  add_custom_command(
    OUTPUT ${library}.a ${library}.so
    COMMAND ${clang} -Wa,--noexecstack -c ${generated}/runtime.${processor}.s
            -o ${processor}/runtime.o
    COMMAND ${llvm_bin}/llvm-objcopy --redefine-sym=__pthread_key_create=__pathprof_absent
            ${processor}/runtime.o
    COMMAND ${llvm_bin}/llvm-ar rcs ${library}.a ${processor}/runtime.o
    COMMAND ${clang} -std=c++20 -O2 -fPIC -ffreestanding -shared -nostdlib ${linker}
            -Wl,-z,now,-soname,libpathprof-rt.so
            "-I$<JOIN:$<TARGET_PROPERTY:runtime-shared,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/entry.cpp ${processor}/runtime.o -o ${library}.so
    DEPENDS pathprof-assembly ${generated}/runtime.${processor}.s entry.cpp
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND libraries ${library}.a ${library}.so)
  install(FILES ${library}.a ${library}.so DESTINATION ${folder})
endforeach()
add_custom_target(pathprof-rt ALL DEPENDS ${libraries})
