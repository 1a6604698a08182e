// LLVM's scalarizer splits a call to a target's intrinsic only if the target machine allows it. No
// LLVM package has a machine for DXIL, and the C API cannot define one. This one knows nothing else.

#include "llvm-c/TargetMachine.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/IR/IntrinsicsDirectX.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

struct LanewiseInfo final : TargetTransformInfoImplBase {
  ArrayRef<Intrinsic::ID> lanewise;

  LanewiseInfo(const DataLayout &layout, ArrayRef<Intrinsic::ID> lanewise)
      : TargetTransformInfoImplBase(layout), lanewise(lanewise) {}

  bool isTargetIntrinsicTriviallyScalarizable(Intrinsic::ID id) const override {
    return is_contained(lanewise, id);
  }

  bool isTargetIntrinsicWithScalarOpAtArg(Intrinsic::ID id, unsigned index) const override {
    return id == Intrinsic::dx_wave_readlane && index == 1;
  }

  // The index of the result is -1.
  bool isTargetIntrinsicWithOverloadTypeAtArg(Intrinsic::ID id, int index) const override {
    return index == (id == Intrinsic::dx_splitdouble ? -1 : 0);
  }
};

const Target no_target{};

struct LanewiseMachine final : TargetMachine {
  std::vector<Intrinsic::ID> lanewise;

  LanewiseMachine(ArrayRef<Intrinsic::ID> lanewise)
      : TargetMachine(no_target, "", Triple(), "", "", TargetOptions()), lanewise(lanewise) {}

  TargetTransformInfo getTargetTransformInfo(const Function &function) const override {
    return TargetTransformInfo(std::make_unique<LanewiseInfo>(function.getDataLayout(), lanewise));
  }
};

} // namespace

extern "C" LLVMTargetMachineRef lowerdeck_lanewise_machine(const unsigned *ids, size_t count) {
  TargetMachine *machine = new LanewiseMachine({ids, count});
  return reinterpret_cast<LLVMTargetMachineRef>(machine);
}
