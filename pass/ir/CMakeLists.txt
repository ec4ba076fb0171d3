# What all steps share: the unit, markers, and questions about LLVM's IR.
pathprof_pass_folder(ir LINKS pass-graph pass-source pathprof-module-proto runtime-abi)
