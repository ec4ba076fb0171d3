// The probes for AArch64. runtime/arch/aarch64/trampolines.h describes how the stub is called.
//
// An operand in memory would reach the assembly as a bare register, and each site's address would
// then take one, or a place on the stack. So an address is taken apart here, and its constant part
// is written into the instruction.
#include <llvm/Support/FormatVariadic.h>

#include "pass/target/machine.h"
#include "runtime/abi/light.h"

namespace pathprof {

using namespace llvm;

namespace {

class AArch64 final : public Processor {
 public:
  StringRef name() const override { return "aarch64"; }

  const SystemCalls& systemCalls() const override {
    static constexpr SystemCalls kCalls = {
        .exit = 93,
        .exit_group = 94,
        .execve = 221,
        .execveat = 281,
        .clone = 220,
        .clone3 = 435,
        .mlockall = 230,
        .prctl = 167,
        .seccomp = 277,
        .fork = std::nullopt,
        .is_instruction =
            [](StringRef code) {
              uint64_t number = 0;
              return code.consume_front_insensitive("svc") &&
                     !code.ltrim(" \t#").getAsInteger(0, number) && number == 0;
            },
        .without_width = [](StringRef name) { return name.ltrim("xwr"); },
        .registers = {"8", "0", "1", "2"},
        .result = "0"};
    return kCalls;
  }

  const ProbePrices& prices() const override {
    static constexpr ProbePrices kPrices = {.find_node = 16,
                                            .check_stamp = 5,
                                            .add_to_memory = 3,
                                            .set_cursor = 2,
                                            .save_register = 1,
                                            .mark_busy = 3,
                                            .test_library_inline = 4,
                                            .test_library_in_stub = 13,
                                            .find_latest_target = 12,
                                            .find_target = 30,
                                            .choose_counter = 2,
                                            .find_key = 11,
                                            .classify_size = 6};
    return kPrices;
  }

  // What lies there is the C library's own affair, and in a static program there may be nothing.
  bool threadPointerLeadsToItself() const override { return false; }

  // Outline atomics, which choose between a loop and one instruction as the program runs.
  bool standsForInstruction(StringRef function) const override {
    return function.starts_with("__aarch64_");
  }

  Value* loadThreadWord(MachineBuilder& builder, Value* offset) const override {
    return builder.loadPointer(inThread(builder, offset), 0, /*is_volatile=*/true);
  }

  // An odd displacement reaches only 256 bytes, so it is added here, once. The empty assembly keeps
  // the optimiser from taking the sum apart again.
  Displaced displace(MachineBuilder& builder, Displaced address) const override {
    return {builder.assemble({builder.getPtrTy()}, "", "=r,0", {},
                             {builder.at(address.base, address.offset)}),
            0};
  }

  void storeAddress(MachineBuilder& builder, Value* address, Value* place) const override {
    const Displaced sum = forAddition(builder, address), target = forAccess(builder, place);
    builder.assemble({builder.getPtrTy()},
                     addition("$0", "$1", sum) + "str $0, " + access("$2", target), "=&r,r,r", {},
                     {sum.base, target.base});
  }

  // runtime/arch/aarch64/split_increment.h says how the plain form stays exact. An atomicrmw could
  // become a call of an outline atomic, for which the caller would have to save its registers.
  void add(MachineBuilder& builder, Value* address, Value* amount, Repetition /*repetition*/,
           bool locked) const override {
    Type* word = builder.getInt64Ty();
    if (locked) {
      builder.assemble({word, builder.getInt32Ty()},
                       ".Lpathprof${:uid}: ldxr $0, [$2]; add $0, $0, $3; stxr ${1:w}, $0, [$2]; "
                       "cbnz ${1:w}, .Lpathprof${:uid}",
                       "=&r,=&r,r,rI", {}, {address, amount});
      return;
    }
    const Displaced counter = forAccess(builder, address);
    const std::string place = access("$1", counter);
    const auto* constant = dyn_cast<ConstantInt>(amount);
    const bool is_short = constant != nullptr && constant->getValue().isIntN(kImmediateBits);
    builder.assemble({word}, "ldr $0, " + place + "; add $0, $0, $2; str $0, " + place,
                     is_short ? "=&r,r,I" : "=&r,r,r", {}, {counter.base, amount});
  }

  Value* callStub(MachineBuilder& builder, StringRef name,
                  ArrayRef<Value*> arguments) const override {
    return callAnywhere(builder, builder.getPtrTy(), keepingLink(name), arguments);
  }

  void enterLibrary(MachineBuilder& builder, StringRef stub, Value* site, Value* cursor,
                    bool tests_first) const override {
    const Displaced sum = forAddition(builder, site);
    SmallVector<Value*> inputs = {sum.base};
    std::string code = addition("x14", "$0", sum);
    if (cursor != nullptr) code += "str x14, [$1]; ", inputs.push_back(cursor);
    const std::string call = "bl " + stub.str();
    code += tests_first ? "ldr x16, [x14, #8]; " + skipping("cbz x16,", call) : call;
    builder.assembleBesideCall(
        {}, code, (cursor != nullptr ? "r,r" : "r") + kChangedBesideLibraryCall.str(), {}, inputs);
  }

  void leaveLibrary(MachineBuilder& builder, StringRef stub, Value* site,
                    bool tests_first) const override {
    const Displaced sum = forAddition(builder, site);
    SmallVector<Value*> inputs = {sum.base};
    std::string code = addition("x14", "$0", sum) + "bl " + stub.str();
    if (tests_first) {
      const Displaced library = forAccess(builder, builder.at(site, offsetof(abi::Site, library)));
      code = "ldr x16, " + access("$1", library) + "; " + skipping("cbz x16,", code);
      inputs.push_back(library.base);
    }
    builder.assembleBesideCall(
        {}, code, (tests_first ? "r,r" : "r") + kChangedBesideLibraryCall.str(), {}, inputs);
  }

  Value* enterTarget(MachineBuilder& builder, StringRef stub, Value* site, Value* cursor,
                     Value* address) const override {
    const Displaced sum = forAddition(builder, site);
    return builder.CreateExtractValue(
        builder.assembleBesideCall(
            {builder.getPtrTy(), address->getType()},
            addition("x14", "$2", sum) + "bl " + stub.str() + "; str x14, [$3]",
            "=&{x14},=&{x13},r,r,1,~{x12},~{x15},~{x16},~{x17},~{lr},~{cc}", {},
            {sum.base, cursor, address}),
        0);
  }

  // A poll writes nothing, so it may see the LightUnit's two words in either order.
  Value* hasTicked(MachineBuilder& builder, Value* light) const override {
    return compareTick(builder, light, wordsOffset(builder, light)).has_ticked;
  }

  // An entry goes on to write. It may see the kernel's tick and still no offset, as loads can pass
  // one another, and an acquiring load would wait for the program's own releasing stores.
  TickReading readTick(MachineBuilder& builder, Value* light) const override {
    Value* offset = wordsOffset(builder, light);
    TickReading reading = compareTick(builder, light, offset);
    reading.has_ticked = builder.CreateOr(reading.has_ticked, builder.CreateIsNull(offset));
    return reading;
  }

  Value* countDown(MachineBuilder& builder, const TickReading& reading) const override {
    constexpr int64_t kPlace = offsetof(abi::LightWords, countdown);
    Value* left = builder.CreateSub(
        builder.load(builder.getInt32Ty(), reading.words, kPlace, /*is_volatile=*/true),
        builder.getInt32(1));
    builder.store(left, reading.words, kPlace);
    return builder.CreateIsNeg(left);
  }

  Value* hasTickedSince(MachineBuilder& builder, const TickReading& reading) const override {
    return builder.CreateICmpNE(
        builder.load(builder.getInt32Ty(), reading.word, 0, /*is_volatile=*/true), reading.tick);
  }

  // With the old value in the comparison, one instruction does for that and the subtraction.
  Value* takeTrip(MachineBuilder& builder, Value* burst) const override {
    Value* before = builder.CreateLoad(builder.getInt64Ty(), burst);
    builder.CreateStore(builder.CreateSub(before, builder.getInt64(1)), burst);
    return builder.CreateICmpSGT(before, builder.getInt64(1));
  }

  // One bit tells, which takes one instruction to test.
  Value* doesCalleePoll(MachineBuilder& builder, Value* gate) const override {
    static_assert(abi::Gate::kCalleePolls == abi::Gate{1} &&
                  abi::Gate::kCallerPolls == abi::Gate{2});
    return builder.CreateTrunc(builder.load(builder.getInt8Ty(), gate, 0, /*is_volatile=*/true),
                               builder.getInt1Ty());
  }

  Value* tailFloorLessStackPointer(MachineBuilder& builder, Value* light) const override {
    Value* floor = builder.loadWord(inThread(builder, wordsOffset(builder, light)),
                                    offsetof(abi::LightWords, tail_floor), /*is_volatile=*/true);
    return builder.CreateSub(floor, builder.assemble({builder.getInt64Ty()}, "mov $0, sp", "=r"));
  }

  Value* callLight(MachineBuilder& builder, const LightCall& call) const override {
    SmallVector<Value*> arguments = {call.unit_and_event};
    append_range(arguments, call.words);
    const std::string code = call.mark + keepingLink(call.stub);
    return callAnywhere(builder, builder.getInt64Ty(),
                        call.is_only_in_burst ? skipping("tbz x11, #63,", code) : code, arguments);
  }

 private:
  static constexpr unsigned kImmediateBits = 12;
  static constexpr StringLiteral kChangedBesideLibraryCall =
      ",~{x13},~{x14},~{x15},~{x16},~{x17},~{lr},~{cc}";

  static Displaced takeApart(MachineBuilder& builder, Value* address) {
    APInt offset(64, 0);
    Value* base = address->stripAndAccumulateConstantOffsets(
        builder.GetInsertBlock()->getModule()->getDataLayout(), offset, /*AllowNonInbounds=*/true);
    return {base, offset.getSExtValue()};
  }

  // A load or a store reaches 256 bytes either way, or 4,095 words forwards.
  static Displaced forAccess(MachineBuilder& builder, Value* address) {
    const auto [base, offset] = takeApart(builder, address);
    if (isInt<9>(offset)) return {base, offset};
    const int64_t reached = offset & ((1 << kImmediateBits) - 1) * 8;
    return {builder.at(base, offset - reached), reached};
  }

  static std::string access(StringRef base, Displaced address) {
    return formatv("[{0}, #{1}]", base, address.offset);
  }

  // Two additions reach 16 MiB.
  static Displaced forAddition(MachineBuilder& builder, Value* address) {
    const Displaced parts = takeApart(builder, address);
    return isUInt<2 * kImmediateBits>(parts.offset) ? parts : Displaced{address, 0};
  }

  static std::string addition(StringRef to, StringRef base, Displaced address) {
    const int64_t high = address.offset >> kImmediateBits;
    std::string code =
        formatv("add {0}, {1}, #{2}; ", to, base, address.offset - (high << kImmediateBits));
    if (high != 0) code += formatv("add {0}, {0}, #{1}, lsl 12; ", to, high);
    return code;
  }

  // The optimiser takes llvm.thread.pointer for a constant, but a fiber can move to another thread.
  static Value* inThread(MachineBuilder& builder, Value* offset) {
    return builder.CreatePtrAdd(builder.assemble({builder.getPtrTy()}, "mrs $0, tpidr_el0", "=r"),
                                offset);
  }

  static Value* wordsOffset(MachineBuilder& builder, Value* light) {
    return builder.loadWord(light, offsetof(abi::LightUnit, words_offset), /*is_volatile=*/true);
  }

  static TickReading compareTick(MachineBuilder& builder, Value* light, Value* words_offset) {
    Type* half = builder.getInt32Ty();
    Value* word = builder.loadPointer(light, offsetof(abi::LightUnit, tick), /*is_volatile=*/true);
    Value* words = inThread(builder, words_offset);
    Value* tick = builder.load(half, word, 0, /*is_volatile=*/true);
    Value* stamp =
        builder.load(half, words, offsetof(abi::LightWords, stamp), /*is_volatile=*/true);
    return {builder.CreateICmpNE(tick, stamp), word, tick, words};
  }

  static std::string keepingLink(StringRef stub) { return "mov x15, x30; bl " + stub.str(); }

  static Value* callAnywhere(MachineBuilder& builder, Type* result, const std::string& code,
                             ArrayRef<Value*> arguments) {
    constexpr StringLiteral kRegisters[] = {",{x14}", ",{x13}", ",{x12}", ",{x11}"};
    std::string constraints = "={x14},={x13}" +
                              join(ArrayRef(kRegisters).take_front(arguments.size()), "") +
                              ",~{x15},~{x16},~{x17},~{cc}";
    // At -Oz the unwind table is true only between the prologue and the epilogue.
    if (builder.GetInsertBlock()->getParent()->hasMinSize()) constraints += ",~{lr}";
    return builder.CreateExtractValue(
        builder.assemble({result, result}, code, constraints, {}, arguments), 0);
  }
};

}  // namespace

const Processor& aarch64Processor() {
  static constexpr AArch64 kProcessor;
  return kProcessor;
}

}  // namespace pathprof
