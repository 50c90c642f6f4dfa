// Prints each opcode of the target with the given triple: its name, and then the words that are true of it.

#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

int main(int, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(Triple(arguments[1]), error);
  if (!target)
    return 1;
  const MCInstrInfo *info = target->createMCInstrInfo();
  for (unsigned opcode = 0; opcode < info->getNumOpcodes(); ++opcode) {
    const MCInstrDesc &facts = info->get(opcode);
    outs() << info->getName(opcode) << (isTargetSpecificOpcode(opcode) ? "" : " generic")
           << (facts.isConvergent() ? " convergent" : "") << (facts.isBranch() ? " branch" : "")
           << (facts.isBarrier() ? " barrier" : "") << "\n";
  }
}
