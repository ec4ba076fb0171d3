pathprof_tools_folder(tools-model USES tools-sum runtime-abi)
target_link_libraries(tools-model PRIVATE llvm-${PATHPROF_OLDEST_LLVM}-headers
                      ${LLVM_${PATHPROF_OLDEST_LLVM}_LIB_DIR}/libLLVMDemangle.a)
