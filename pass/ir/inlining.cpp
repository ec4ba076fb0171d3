#include "pass/ir/inlining.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace pathprof {

using namespace llvm;

void addStandInLocations(Module& module) {
  DIBuilder builder(module);
  DIFile* file = builder.createFile(module.getSourceFileName(), "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "pathprof", true, "", 0, "",
                            DICompileUnit::NoDebug);
  DISubroutineType* type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setSubprogram(builder.createFunction(file, function.getName(), "", file, 0, type, 0,
                                                  DINode::FlagZero,
                                                  DISubprogram::SPFlagDefinition));
    const DebugLoc location = ownLocation(function);
    for (Instruction& instruction : instructions(function)) instruction.setDebugLoc(location);
  }
  builder.finalize();
}

void removeStandInLocations(Module& module) { StripDebugInfo(module); }

DebugLoc ownLocation(const Function& function) {
  DISubprogram* subprogram = function.getSubprogram();
  if (subprogram == nullptr) return {};
  return DILocation::get(function.getContext(), 0, 0, subprogram);
}

}  // namespace pathprof
