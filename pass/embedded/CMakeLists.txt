# The stub and the runtime for each processor, as text inside the plugin.
pathprof_folder(pass-embedded)
add_dependencies(pass-embedded pathprof-assembly)
set(folder ${PROJECT_BINARY_DIR}/generated/runtime)
foreach(processor IN LISTS PATHPROF_PROCESSORS)
  string(APPEND each "X(${processor})")
  list(APPEND files ${folder}/runtime.${processor}.s ${folder}/stub.${processor}.s)
endforeach()
set_source_files_properties(
  assembly.cpp PROPERTIES OBJECT_DEPENDS "${files}"
  COMPILE_DEFINITIONS "PATHPROF_ASSEMBLY_DIR=\"${folder}\";PATHPROF_PROCESSORS=${each}")
