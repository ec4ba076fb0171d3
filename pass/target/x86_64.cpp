// The probes for x86-64. runtime/arch/x86_64/trampolines.h describes how the stub is called.
#include "pass/target/machine.h"
#include "runtime/abi/light.h"

namespace pathprof {

using namespace llvm;

namespace {

class X86 final : public Processor {
 public:
  StringRef name() const override { return "x86_64"; }

  const SystemCalls& systemCalls() const override {
    static constexpr SystemCalls kCalls = {
        .exit = 60,
        .exit_group = 231,
        .execve = 59,
        .execveat = 322,
        .clone = 56,
        .clone3 = 435,
        .mlockall = 151,
        .prctl = 157,
        .seccomp = 317,
        .fork = 57,
        .is_instruction = [](StringRef code) { return code == "syscall"; },
        .without_width = [](StringRef name) { return name.ltrim("er"); },
        .registers = {"ax", "di", "si", "dx"},
        .result = "ax"};
    return kCalls;
  }

  // An addition to memory counts as two.
  const ProbePrices& prices() const override {
    static constexpr ProbePrices kPrices = {.find_node = 8,
                                            .check_stamp = 4,
                                            .add_to_memory = 2,
                                            .set_cursor = 2,
                                            .save_register = 2,
                                            .mark_busy = 2,
                                            .test_library_inline = 4,
                                            .test_library_in_stub = 11,
                                            .find_latest_target = 10,
                                            .find_target = 22,
                                            .choose_counter = 2,
                                            .find_key = 7,
                                            .classify_size = 4};
    return kPrices;
  }

  bool threadPointerLeadsToItself() const override { return true; }
  bool standsForInstruction(StringRef /*function*/) const override { return false; }

  // As a load, DataFlowSanitizer would take the offset for an address, and read its shadow.
  Value* loadThreadWord(MachineBuilder& builder, Value* offset) const override {
    return builder.assemble({builder.getPtrTy()}, "movq %fs:($1), $0", "=r,r", {}, {offset});
  }

  Displaced displace(MachineBuilder& /*builder*/, Displaced address) const override {
    return address;
  }

  void storeAddress(MachineBuilder& builder, Value* address, Value* place) const override {
    builder.assemble({builder.getPtrTy()}, "leaq $2, $0; movq $0, $1", "=&r,=*m,*m",
                     {place, address});
  }

  // It is one instruction, so a signal handler cannot come between the load and the store. Where
  // speed cannot matter it is locked too, which needs no inline assembly and compiles faster.
  void add(MachineBuilder& builder, Value* address, Value* amount, Repetition repetition,
           bool locked) const override {
    if (locked || repetition == Repetition::kDeadEnd) {
      AtomicRMWInst* sum = builder.CreateAtomicRMW(AtomicRMWInst::Add, address, amount,
                                                   MaybeAlign(), AtomicOrdering::Monotonic);
      sum->setVolatile(true);
      return builder.exempt(sum);
    }
    builder.assemble({}, "addq $1, $0", "=*m,er,~{flags}", {address}, {amount});
  }

  Value* callStub(MachineBuilder& builder, StringRef name,
                  ArrayRef<Value*> arguments) const override {
    return builder.CreateExtractValue(
        builder.assemble({builder.getPtrTy(), builder.getPtrTy()}, overRedZone(name),
                         "={r11},={r10}" + inRegisters(0, arguments.size()) + ",~{flags}", {},
                         arguments),
        0);
  }

  // Beside a call there is no red zone to step over.
  void enterLibrary(MachineBuilder& builder, StringRef stub, Value* site, Value* cursor,
                    bool tests_first) const override {
    std::string code = "leaq $0, %r11; ";
    if (cursor != nullptr) code += "movq %r11, $1; ";
    const std::string call = "call " + stub.str();
    code += tests_first ? "cmpq $$0, 8(%r11); " + skipping("je", call) : call;
    if (cursor == nullptr) {
      builder.assembleBesideCall({}, code, "*m,~{r9},~{r10},~{r11},~{flags}", {site});
    } else {
      builder.assembleBesideCall({}, code, "*m,*m,~{r9},~{r10},~{r11},~{flags}", {site, cursor});
    }
  }

  void leaveLibrary(MachineBuilder& builder, StringRef stub, Value* site,
                    bool tests_first) const override {
    const std::string call = "leaq $0, %r11; call " + stub.str();
    if (tests_first) {
      builder.assembleBesideCall({}, "cmpq $$0, $1; " + skipping("je", call),
                                 "*m,*m,~{r9},~{r10},~{r11},~{flags}",
                                 {site, builder.at(site, offsetof(abi::Site, library))});
    } else {
      builder.assembleBesideCall({}, call, "*m,~{r9},~{r10},~{r11},~{flags}", {site});
    }
  }

  Value* enterTarget(MachineBuilder& builder, StringRef stub, Value* site, Value* cursor,
                     Value* address) const override {
    return builder.CreateExtractValue(
        builder.assembleBesideCall({builder.getPtrTy(), address->getType()},
                                   "leaq $2, %r11; call " + stub.str() + "; movq %r11, $3",
                                   "=&{r11},=&{r10},*m,*m,1,~{r8},~{r9},~{flags}", {site, cursor},
                                   {address}),
        0);
  }

  // As loads, the optimiser would hold the two addresses in registers throughout a loop.
  Value* hasTicked(MachineBuilder& builder, Value* light) const override {
    CallInst* call =
        builder.assemble({builder.getInt8Ty(), builder.getInt64Ty(), builder.getInt64Ty()},
                         "movq $3, $1; movq $4, $2; movl ($1), ${1:k}; cmpl %fs:($2), ${1:k}",
                         "={@ccnz},=&r,=&r,*m,*m,~{flags}",
                         {builder.at(light, offsetof(abi::LightUnit, tick)),
                          builder.at(light, offsetof(abi::LightUnit, words_offset))});
    return builder.CreateIsNotNull(builder.CreateExtractValue(call, 0));
  }

  TickReading readTick(MachineBuilder& builder, Value* light) const override {
    Value* word = builder.loadPointer(light, offsetof(abi::LightUnit, tick), /*is_volatile=*/true);
    Value* tick = builder.load(builder.getInt32Ty(), word, 0, /*is_volatile=*/true);
    Value* offset =
        builder.loadWord(light, offsetof(abi::LightUnit, words_offset), /*is_volatile=*/true);
    return {test(builder, "cmpl %fs:($1), $2", "={@ccnz},r,r", {}, {offset, tick}), word, tick,
            offset};
  }

  Value* countDown(MachineBuilder& builder, const TickReading& reading) const override {
    return test(builder, "decl %fs:4($1)", "={@ccs},r", {}, {reading.words});
  }

  // In these three, the code generator would spend an instruction more.
  Value* hasTickedSince(MachineBuilder& builder, const TickReading& reading) const override {
    return test(builder, "cmpl $1, $2", "={@ccnz},*m,r", {reading.word}, {reading.tick});
  }

  Value* takeTrip(MachineBuilder& builder, Value* burst) const override {
    CallInst* call = builder.assemble({builder.getInt64Ty(), builder.getInt8Ty()}, "decq $0",
                                      "=r,={@ccg},0,~{flags}", {},
                                      {builder.CreateLoad(builder.getInt64Ty(), burst)});
    builder.CreateStore(builder.CreateExtractValue(call, 0), burst);
    return builder.CreateIsNotNull(builder.CreateExtractValue(call, 1));
  }

  Value* doesCalleePoll(MachineBuilder& builder, Value* gate) const override {
    static_assert(abi::Gate::kCalleePolls == abi::Gate{1});
    return test(builder, "cmpb $$1, $1", "={@ccz},*m", {gate}, {});
  }

  Value* tailFloorLessStackPointer(MachineBuilder& builder, Value* light) const override {
    return builder.assemble({builder.getInt64Ty()},
                            "movq $1, $0; movq %fs:8($0), $0; subq %rsp, $0", "=&r,*m,~{flags}",
                            {builder.at(light, offsetof(abi::LightUnit, words_offset))});
  }

  // The first argument is worked out on the spot, and holds no register.
  Value* callLight(MachineBuilder& builder, const LightCall& call) const override {
    const std::string code = call.mark + "leaq $2, %r11; " + overRedZone(call.stub);
    return builder.CreateExtractValue(
        builder.assemble({builder.getInt64Ty(), builder.getInt64Ty()},
                         call.is_only_in_burst ? "testq %r9, %r9; " + skipping("jns", code) : code,
                         "={r11},={r10},*m" + inRegisters(1, call.words.size()) + ",~{flags}",
                         {call.unit_and_event}, call.words),
        0);
  }

 private:
  static_assert(offsetof(abi::LightWords, stamp) == 0 &&
                offsetof(abi::LightWords, countdown) == 4 &&
                offsetof(abi::LightWords, tail_floor) == 8 && offsetof(abi::Site, library) == 8);

  // The constraints for `count` of the stub's arguments.
  static std::string inRegisters(size_t first, size_t count) {
    constexpr StringLiteral kRegisters[] = {",{r11}", ",{r10}", ",{rax}", ",{r9}"};
    return join(ArrayRef(kRegisters).slice(first, count), "");
  }

  // A leaf function may keep data in the 128 bytes below its stack pointer.
  static std::string overRedZone(StringRef stub) {
    return "leaq -128(%rsp), %rsp; call " + stub.str();
  }

  static Value* test(MachineBuilder& builder, const std::string& code,
                     const std::string& constraints, ArrayRef<Value*> places,
                     ArrayRef<Value*> inputs) {
    return builder.CreateIsNotNull(
        builder.assemble({builder.getInt8Ty()}, code, constraints + ",~{flags}", places, inputs));
  }
};

}  // namespace

const Processor& x86Processor() {
  static constexpr X86 kProcessor;
  return kProcessor;
}

}  // namespace pathprof
