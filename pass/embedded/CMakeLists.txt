# The stub and the runtime, as text inside the plugin.
pathprof_folder(pass-embedded)
add_dependencies(pass-embedded pathprof-assembly)
set(assembly ${PROJECT_BINARY_DIR}/generated/runtime)
set_source_files_properties(assembly.cpp PROPERTIES
                            COMPILE_DEFINITIONS PATHPROF_ASSEMBLY_DIR="${assembly}"
                            OBJECT_DEPENDS "${assembly}/runtime.s;${assembly}/stub.s")
