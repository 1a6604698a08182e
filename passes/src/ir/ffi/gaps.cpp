// What LLVM's C API cannot do. Each function says why it is here; gaps.rs declares them.

#include "llvm-c/Core.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

// LLVM ends the process if it has read all of a module that has debug information and is broken.
// So the functions are read one by one, and the verifier is asked before the last step.
static Expected<std::unique_ptr<Module>> readBitcode(MemoryBufferRef buffer, LLVMContext &context,
                                                     ParserCallbacks callbacks) {
  auto module = getLazyBitcodeModule(buffer, context, false, false, callbacks);
  if (!module)
    return module;
  for (Function &function : **module)
    if (Error error = function.materialize())
      return std::move(error);
  std::string findings;
  raw_string_ostream stream(findings);
  bool hasBadDebugInfo;
  if (getDebugMetadataVersionFromModule(**module) == DEBUG_METADATA_VERSION &&
      verifyModule(**module, &stream, &hasBadDebugInfo))
    return createStringError("the module is broken:\n" + StringRef(findings).rtrim());
  if (Error error = (*module)->materializeAll())
    return std::move(error);
  return module;
}

// The C API's readers cannot derive the data layout from the triple before they read the body,
// where it decides default alignments. Its text reader also aborts on a broken module that has
// debug information, where this one leaves the verdict to the verifier.
extern "C" LLVMModuleRef lowerdeck_parse(LLVMContextRef context, const char *data, size_t size,
                                         const char *name, const char *triple, int *line,
                                         int *column, char **message) {
  MemoryBufferRef buffer(StringRef(data, size), name);
  std::string forced = triple ? Triple::normalize(triple) : "";
  auto layout = [&](StringRef own, StringRef given) -> std::optional<std::string> {
    if (!given.empty())
      return std::nullopt;
    return Triple(triple ? StringRef(forced) : own).computeDataLayout();
  };

  std::unique_ptr<Module> module;
  auto *bytes = reinterpret_cast<const unsigned char *>(data);
  if (size >= 4 && isBitcode(bytes, bytes + size)) {
    auto parsed = readBitcode(buffer, *unwrap(context), ParserCallbacks(layout));
    if (!parsed) {
      std::string text = toString(parsed.takeError());
      // Most of LLVM's messages say this already.
      auto producer = expectedToOptional(getBitcodeProducerString(buffer));
      if (producer && !producer->empty() && !StringRef(text).contains("Producer: "))
        text += " (Producer: '" + *producer + "')";
      *message = LLVMCreateMessage(text.c_str());
      return nullptr;
    }
    module = std::move(*parsed);
  } else {
    module = std::make_unique<Module>(name, *unwrap(context));
    SourceMgr sources;
    SMDiagnostic error;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(buffer), SMLoc());
    LLParser parser(buffer.getBuffer(), sources, error, module.get(), nullptr, *unwrap(context));
    if (parser.Run(/*UpgradeDebugInfo=*/false, layout)) {
      *line = error.getLineNo();
      *column = error.getColumnNo() + 1;
      *message = LLVMCreateMessage(error.getMessage().str().c_str());
      return nullptr;
    }
  }
  if (triple)
    module->setTargetTriple(Triple(forced));
  return wrap(module.release());
}

// The C API prints through an unbuffered stream, which takes half as long again.
extern "C" void lowerdeck_print(LLVMModuleRef module, void *text,
                                void (*append)(void *, const char *, size_t)) {
  struct Stream final : raw_ostream {
    function_ref<void(const char *, size_t)> sink;
    void write_impl(const char *start, size_t size) override { sink(start, size); }
    uint64_t current_pos() const override { return 0; }
  } stream;
  auto sink = [&](const char *start, size_t size) { append(text, start, size); };
  stream.sink = sink;
  stream.SetBufferSize(1 << 16);
  unwrap(module)->print(stream, nullptr);
  stream.flush();
}

// The C API can add fast-math flags, and never remove one.
extern "C" void lowerdeck_clear_fast_math(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
}

// The C API can add named metadata, and never remove it.
extern "C" void lowerdeck_erase_named_metadata(LLVMNamedMDNodeRef node) {
  unwrap(node)->eraseFromParent();
}

// The C API cannot take a global out of its module, or make a value let go of its operands,
// without freeing it.
extern "C" void lowerdeck_detach(LLVMValueRef handle) {
  Value *value = unwrap(handle);
  if (auto *instruction = dyn_cast<Instruction>(value)) {
    if (instruction->getParent())
      instruction->removeFromParent();
    instruction->dropAllReferences();
  } else if (auto *variable = dyn_cast<GlobalVariable>(value)) {
    variable->removeFromParent();
    variable->dropAllReferences();
  } else {
    // Its body stays allocated, for handles to its instructions.
    auto *function = cast<Function>(value);
    for (BasicBlock &block : *function)
      block.dropAllReferences();
    function->removeFromParent();
  }
}

// The C API frees a global only through its module.
extern "C" void lowerdeck_free_detached(LLVMValueRef handle) {
  Value *value = unwrap(handle);
  if (auto *variable = dyn_cast<GlobalVariable>(value))
    delete variable;
  else if (auto *function = dyn_cast<Function>(value))
    delete function;
  else
    value->deleteValue();
}

// Constant expressions outlive their last use, and the C API cannot sweep them away.
extern "C" void lowerdeck_remove_dead_constant_users(LLVMValueRef constant) {
  unwrap<Constant>(constant)->removeDeadConstantUsers();
}

// The C API cannot split a block; by hand, every instruction would be taken out and put back.
extern "C" LLVMBasicBlockRef lowerdeck_split_block_above(LLVMValueRef first) {
  auto *instruction = unwrap<Instruction>(first);
  return wrap(instruction->getParent()->splitBasicBlockBefore(instruction));
}

// The C API's builder folds whatever it is given, so it cannot undo a constant expression.
extern "C" LLVMValueRef lowerdeck_expression_as_instruction(LLVMValueRef expression) {
  return wrap(unwrap<ConstantExpr>(expression)->getAsInstruction());
}

// The C API calls a type sized even if the size depends on the machine that runs the code.
extern "C" bool lowerdeck_is_scalable(LLVMTypeRef type) { return unwrap(type)->isScalableTy(); }

// The C API does not say what each of the many operations of atomicrmw computes.
extern "C" LLVMValueRef lowerdeck_build_rmw_result(LLVMBuilderRef builder, LLVMValueRef handle,
                                                   LLVMValueRef old) {
  auto *rmw = unwrap<AtomicRMWInst>(handle);
  return wrap(buildAtomicRMWValue(rmw->getOperation(), *unwrap(builder), unwrap(old),
                                  rmw->getValOperand()));
}

// The C API's extractvalue takes only one index.
extern "C" LLVMValueRef lowerdeck_build_extract_path(LLVMBuilderRef builder, LLVMValueRef aggregate,
                                                     const unsigned *path, size_t length) {
  return wrap(unwrap(builder)->CreateExtractValue(unwrap(aggregate), ArrayRef(path, length)));
}

// The C API runs mem2reg on every alloca or on none.
extern "C" void lowerdeck_promote_pointer_slots(LLVMValueRef handle) {
  auto *function = unwrap<Function>(handle);
  for (;;) {
    SmallVector<AllocaInst *> slots;
    for (Instruction &instruction : function->getEntryBlock())
      if (auto *slot = dyn_cast<AllocaInst>(&instruction))
        if (slot->getAllocatedType()->isPointerTy() && isAllocaPromotable(slot))
          slots.push_back(slot);
    if (slots.empty())
      return;
    DominatorTree dominators(*function);
    PromoteMemToReg(slots, dominators);
  }
}

// The C API does this only as part of simplifycfg, which also speculates code and merges blocks.
extern "C" void lowerdeck_remove_dead_blocks(LLVMValueRef handle) {
  auto *function = unwrap<Function>(handle);
  for (BasicBlock &block : *function)
    ConstantFoldTerminator(&block);
  EliminateUnreachableBlocks(*function);
}

// The C API has no analyses.
extern "C" bool lowerdeck_is_irreducible(LLVMValueRef handle) {
  CycleInfo cycles;
  cycles.compute(*unwrap<Function>(handle));
  return any_of(cycles.toplevel_cycles(), [](const Cycle *outer) {
    return any_of(depth_first(outer), [](const Cycle *cycle) { return !cycle->isReducible(); });
  });
}

// The C API has no dominator trees.
extern "C" bool lowerdeck_has_crossing_paths(LLVMValueRef handle) {
  auto &function = *unwrap<Function>(handle);
  DominatorTree above(function);
  PostDominatorTree below(function);
  return any_of(depth_first(above.getRootNode()), [&](const DomTreeNode *node) {
    BasicBlock *block = node->getBlock();
    auto comes_forward = [&](BasicBlock *from) { return !above.dominates(block, from); };
    return count_if(predecessors(block), comes_forward) > 1 &&
           !below.dominates(block, node->getIDom()->getBlock());
  });
}

// The C API inlines only by running a pass over the whole module.
extern "C" void lowerdeck_inline_calls(LLVMValueRef handle) {
  auto *function = unwrap<Function>(handle);
  SmallVector<CallInst *> calls;
  for (Use &use : function->uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser()))
      if (call->isCallee(&use) && call->getCalledFunction())
        calls.push_back(call);
  for (CallInst *call : calls) {
    InlineFunctionInfo info;
    InlineFunction(*call, info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
  }
  if (function->use_empty() && (function->hasLocalLinkage() || function->hasHiddenVisibility()))
    function->eraseFromParent();
}

// The C API adds attributes one by one, and builds a new list each time.
extern "C" void lowerdeck_repeat_callee_attributes(LLVMValueRef handle) {
  auto *call = unwrap<CallInst>(handle);
  if (Function *callee = call->getCalledFunction())
    call->setAttributes(callee->getAttributes());
}

// The C API could only build the call anew, and copy its properties one by one.
extern "C" LLVMValueRef lowerdeck_without_convergence_control(LLVMValueRef handle) {
  auto *call = unwrap<CallInst>(handle);
  SmallVector<OperandBundleDef> bundles;
  call->getOperandBundlesAsDefs(bundles);
  erase_if(bundles, [](const auto &bundle) { return bundle.getTag() == "convergencectrl"; });
  CallInst *copy = CallInst::Create(call, bundles, call->getIterator());
  copy->copyMetadata(*call);
  copy->setName("");
  return wrap(copy);
}

// The C API cannot ask what a call does to memory, or whether it returns.
extern "C" bool lowerdeck_has_effect(LLVMValueRef handle) {
  auto *instruction = unwrap<Instruction>(handle);
  return instruction->mayHaveSideEffects() || instruction->isTerminator() || instruction->isEHPad();
}

// The C API builds any cast that it is asked for, valid or not.
extern "C" bool lowerdeck_is_valid_cast(LLVMOpcode opcode, LLVMTypeRef from, LLVMTypeRef to) {
  switch (opcode) {
#define HANDLE_CAST_INST(number, name, Class)                                                      \
  case LLVM##name:                                                                                 \
    return CastInst::castIsValid(Instruction::name, unwrap(from), unwrap(to));
#include "llvm/IR/Instruction.def"
  default:
    return false;
  }
}

// The C API reads attributes only one operand at a time, though LLVM keeps one list for all.
extern "C" uintptr_t lowerdeck_attribute_list(LLVMValueRef call) {
  return reinterpret_cast<uintptr_t>(unwrap<CallInst>(call)->getAttributes().getRawPointer());
}
