#include "test/unit/runtime/record/player.h"

#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "proto/module.pb.h"
#include "runtime/encode/heap_output.h"
#include "runtime/encode/run_encoder.h"
#include "runtime/record/choosing.h"
#include "runtime/record/counters.h"
#include "runtime/record/events.h"
#include "runtime/record/nodes.h"
#include "runtime/record/records.h"
#include "runtime/record/signal_stack.h"
#include "runtime/record/threads.h"
#include "runtime/system/clock.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"
#include "test/unit/support/text_profile.h"

namespace pathprof::fake {
namespace {

using abi::Frame;
using abi::Node;
using abi::Site;
using abi::SlotKind;

constexpr uint32_t kMaxSlots = 512;
constexpr uint32_t kMaxDepth = 40;
constexpr size_t kFiberStack = size_t{1} << 20;

// A routine within one body: the body's own, or an inlined copy.
struct Copy {
  uint32_t routine = 0;
  uint32_t frame = 0;
  std::vector<uint32_t> slots = {};  // For each step: its call's slot, or its inlined copy.
};

// As the pass lays it out, but for the room to spare.
struct Body {
  abi::Body head = {};
  abi::SlotShape shapes[kMaxSlots + 1] = {};
  std::vector<Copy> copies;  // By frame.
};

// Does for a Program what the pass does for a unit.
class Compiler {
 public:
  explicit Compiler(const Program& program) : program_(program), bodies_(program.routines.size()) {
    description_.set_mode(proto::Description::TIME);
    description_.set_counters(2);
    for (uint32_t routine = 0; routine < bodies_.size(); routine++) declare(routine);
    for (uint32_t routine = 0; routine < bodies_.size(); routine++) {
      if (!program.routines[routine].is_library) compile(routine);
    }
  }

  const Body& body(uint32_t routine) const { return bodies_[routine]; }
  std::string description() const { return packDescription(description_.SerializeAsString()); }

  std::map<std::pair<uint32_t, uint32_t>, uint32_t> frames() const {
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> routines;
    for (const Body& body : bodies_) {
      for (const Copy& copy : body.copies) routines[{body.head.index, copy.frame}] = copy.routine;
    }
    return routines;
  }

  // It has one entry for each frame, all of one name, and no graphs.
  std::vector<uint8_t> directory() const {
    std::vector<uint8_t> bytes;
    for (const auto& [frame, routine] : frames()) {
      for (uint32_t number : {0U, uint32_t{'f'}, 0U, uint32_t{abi::kHasFrames}, 1U, routine, 0U, 0U,
                              0U, 1U, frame.first, frame.second}) {
        for (; number >= 0x80; number >>= 7) bytes.push_back(number | 0x80);
        bytes.push_back(number);
      }
    }
    return bytes;
  }

 private:
  static uint32_t symbolOf(uint32_t routine) { return routine + 1; }

  static SlotKind kindOf(const Step& step) {
    if (step.kind == Step::kCall || step.kind == Step::kCatch) return SlotKind::kCall;
    return step.kind == Step::kIndirect ? SlotKind::kIndirect : SlotKind::kExternal;
  }

  void declare(uint32_t routine) {
    functions_.push_back(description_.functions_size());
    if (program_.routines[routine].is_library) return;
    proto::Function& function = *description_.add_functions();
    function.set_symbol(program_.routines[routine].name);
    function.set_entries(proto::Function::ENTRIES_COUNTED);
  }

  uint32_t addSlot(Body& body, SlotKind kind, uint32_t parent, uint32_t routine) {
    if (body.head.slots == kMaxSlots) abort();
    proto::Slot& slot = *description_.mutable_bodies(body.head.index)->add_slots();
    slot.set_kind(static_cast<proto::Slot::Kind>(kind));
    slot.set_parent(parent);
    slot.set_function(functions_[routine]);
    slot.set_callee(program_.routines[routine].name);
    abi::SlotShape& shape = body.shapes[body.head.slots];
    shape.parent = parent;
    shape.kind = kind;
    shape.symbol = kind == SlotKind::kIndirect ? abi::kNoTable : symbolOf(routine);
    return body.head.slots++;
  }

  void addFrames(Body& body, uint32_t routine) {
    body.copies.push_back({routine, addSlot(body, SlotKind::kOwn, 0, routine)});
    for (uint32_t frame = 0; frame < body.copies.size(); frame++) {
      for (const Step& step : program_.routines[body.copies[frame].routine].steps) {
        const bool is_inlined = step.kind == Step::kInlined;
        const uint32_t slot =
            is_inlined ? addSlot(body, SlotKind::kInlined, frame, step.callees[0]) : 0;
        if (is_inlined) body.copies.push_back({step.callees[0], slot});
        body.copies[frame].slots.push_back(slot);
      }
    }
    body.head.frames = body.copies.size();
  }

  void addSites(Body& body) {
    uint32_t end = sizeof(Node), signpost = offsetof(Node, signpost);
    for (Copy& copy : body.copies) {
      const std::vector<Step>& steps = program_.routines[copy.routine].steps;
      for (size_t i = 0; i < steps.size(); i++) {
        if (steps[i].callees.empty() || steps[i].kind == Step::kInlined) continue;
        if (end - signpost >= abi::kSignpostSpacing) signpost = end, end += sizeof(uintptr_t);
        copy.slots[i] = addSlot(body, kindOf(steps[i]), copy.frame, steps[i].callees[0]);
        body.shapes[copy.slots[i]].offset = end;
        end += kindOf(steps[i]) == SlotKind::kCall       ? sizeof(Node*)
               : kindOf(steps[i]) == SlotKind::kIndirect ? sizeof(abi::IndirectSite)
                                                         : sizeof(Site);
      }
    }
    body.head.node_size = end;
  }

  void compile(uint32_t routine) {
    Body& body = bodies_[routine];
    body.head.id = symbolOf(routine) * abi::kKeySpread;
    body.head.index = description_.bodies_size();
    description_.add_bodies();
    addFrames(body, routine);
    addSites(body);
    body.head.symbols = 1;
    body.shapes[body.head.slots].offset = symbolOf(routine);  // Where symbolHashes() looks.
  }

  const Program& program_;
  std::vector<Body> bodies_;
  std::vector<uint32_t> functions_;
  proto::Description description_;
};

// The runtime's state for one process, with one unit and one thread.
class Process {
 public:
  Process(const Conditions& conditions, const Compiler& compiled)
      : description_(compiled.description()), directory_(compiled.directory()) {
    rt::settings.trace_bytes = conditions.chooses_all ? 1 << 20 : 0;
    rt::settings.tree_bytes = conditions.tree_bytes;
    rt::process = rt::allocateProcess();
    rt::process->pid = getpid();
    rt::process->tick_ns = conditions.hardware.tick_ns;
    rt::process->clock_cost_ns = conditions.hardware.reading_ns;
    rt::process->schema = {schema::kBytes, sizeof schema::kBytes};
    rt::process->written_until_ns = rt::now();
    rt::setUpPlaceholders();
    rt::readGlobs(conditions.chooses_all ? "*" : nullptr);
    unit.directory = directory_.data();
    unit.directory_size = directory_.size();
    unit.id = 1;
    unit.description = reinterpret_cast<const uint8_t*>(description_.data());
    unit.description_size = description_.size();
    unit.spare_node = &spare_node_;
    rt::registerUnit(&unit, /*can_be_unloaded=*/false);
    thread = rt::attachThread();
  }

  ~Process() {
    rt::unmapMemory(reinterpret_cast<char*>(thread->head) - rt::kSignalStackSize,
                    rt::kSignalStackSize + sizeof(abi::ThreadHead));
    rt::this_thread = {&rt::no_head, nullptr};
    for (rt::Chunk* chunk = rt::process->chunks; chunk != nullptr;) {
      rt::Chunk* next = chunk->next;
      rt::unmapMemory(chunk, chunk->size);
      chunk = next;
    }
  }

  std::string encode() {
    rt::Run<rt::HeapPages> run;
    rt::HeapOutput output{*rt::process};
    rt::RunEncoder(*this, *rt::process, run, output)
        .encode({rt::EndingKind::kExit, 0}, thread->settled_ns);
    return output.bytes;
  }

  // The encoder's view of memory.
  template <typename T>
  static T* at(T* pointer, uint64_t /*count*/ = 1) {
    return pointer;
  }

  abi::Unit unit = {};
  rt::Thread* thread = nullptr;

 private:
  std::string description_;
  std::vector<uint8_t> directory_;
  Node spare_node_ = {};
};

// What differs between fibers.
struct Stack {
  ucontext_t context = {};
  std::vector<char> memory;
  uint32_t depth = 0;
  uint32_t catchers = 0;
};

// The functions that run code return false while a long jump passes through them.
class Player {
 public:
  Player(const Program& program, const Conditions& conditions, uint64_t seed)
      : program_(program),
        conditions_(conditions),
        compiled_(program),
        machine_(conditions.hardware, seed),
        process_(conditions, compiled_),
        head_(*process_.thread->head),
        truth_(program.routines.size()),
        lengths_(program.routines.size()),
        halfway_(conditions.halfway) {
    current = this;
    for (size_t i = 0; i < program.fibers.size(); i++) {
      Stack& fiber = fibers_.emplace_back();
      fiber.memory.resize(kFiberStack);
      getcontext(&fiber.context);
      fiber.context.uc_stack = {fiber.memory.data(), 0, kFiberStack};
      makecontext(&fiber.context, [] { current->runFiber(); }, 0);
    }
  }

  Outcome play() && {
    const uint64_t start_ns = machine_.wall_ns;
    callFunction(0, /*restores_cursor=*/true);
    rt::settleThreads();
    return {process_.encode(), std::move(truth_),   machine_.wall_ns - start_ns,
            machine_.readings, std::move(lengths_), compiled_.frames()};
  }

 private:
  static inline Player* current;

  bool isOver() const { return machine_.wall_ns >= conditions_.run_ns; }
  uint64_t tick() const { return *head_.tick; }
  bool isStale(const Frame& frame) const { return frame.stamp != static_cast<uint32_t>(tick()); }

  // The place of a call that is made now.
  uintptr_t stack() const { return (reinterpret_cast<uintptr_t>(stack_) << 8) - stack_->depth; }

  uintptr_t addressOf(uint32_t routine) const {
    return reinterpret_cast<uintptr_t>(program_.routines[routine].name.c_str());
  }

  // `node` and `body` are null in a library.
  bool runRoutine(uint32_t routine, Node* node, const Body* body, uint32_t frame) {
    const std::vector<Step>& steps = program_.routines[routine].steps;
    const bool loops = stack_->depth++ == 0;
    bool returns = true;
    truth_[routine].calls++;
    const uint64_t start_ns = machine_.wall_ns;
    do {
      for (size_t i = 0; i < steps.size() && returns; i++) {
        if (steps[i].one_in != 1 && !machine_.random.oneIn(steps[i].one_in)) continue;
        const uint32_t slot = body != nullptr ? body->copies[frame].slots[i] : 0;
        for (uint32_t left = steps[i].repeats; left > 0 && returns && !isOver(); left--) {
          machine_.running = &truth_[routine];
          returns = runStep(steps[i], node, body, slot);
        }
      }
    } while (loops && !isOver());
    stack_->depth--;
    CallLengths& lengths = lengths_[routine];
    lengths.calls++;
    lengths.total_ns += machine_.wall_ns - start_ns;
    lengths.longest_ns = std::max(lengths.longest_ns, machine_.wall_ns - start_ns);
    if (returns) machine_.running = &truth_[routine];
    return returns;
  }

  bool runStep(const Step& step, Node* node, const Body* body, uint32_t slot) {
    if (step.callees.empty()) return spend(step), true;
    const uint32_t callee = step.callees[machine_.random.below(step.callees.size())];
    if (stack_->depth >= kMaxDepth) return true;
    if (node == nullptr) return callFunction(callee, /*restores_cursor=*/true);
    if (step.kind == Step::kInlined) return runInlined(*node, *body, slot);
    auto* site = reinterpret_cast<Site*>(reinterpret_cast<char*>(node) + body->shapes[slot].offset);
    if (step.kind == Step::kJump && stack_->catchers == 0) return true;
    if (body->shapes[slot].kind != SlotKind::kCall) return callUnknown(step, *site, callee);

    head_.cursor = site;
    const bool catches = step.kind == Step::kCatch;
    stack_->catchers += catches;
    const bool returned = callFunction(callee, /*restores_cursor=*/callee % 2 == 0);
    stack_->catchers -= catches;
    if (!returned && catches) rt::land(&node->frame(body->shapes[slot].parent), stack() + 1);
    return returned || catches;
  }

  void spend(const Step& step) {
    if (halfway_ && machine_.wall_ns >= conditions_.run_ns / 2)
      std::exchange(halfway_, nullptr)(machine_);
    if (step.kind == Step::kSleep) return machine_.sleep(step.ns);
    machine_.work(step.kind == Step::kStall ? step.ns : machine_.random.below(2 * step.ns));
  }

  bool callFunction(uint32_t routine, bool restores_cursor) {
    const Body& body = compiled_.body(routine);
    Node* node = head_.cursor->callee;
    if (node->key != body.head.id + tick()) {
      node = rt::enter(*process_.thread, process_.unit, body.head, addressOf(routine), stack());
    }
    node->frame(0).calls++;
    if (!runRoutine(routine, node, &body, 0)) return false;
    if (restores_cursor && body.head.slots > body.head.frames) head_.cursor = node->site;
    if (isStale(node->frame(0))) rt::leaveFrame(&node->frame(0), stack());
    return true;
  }

  bool runInlined(Node& node, const Body& body, uint32_t index) {
    Frame& frame = node.frame(index);
    if (isStale(frame)) rt::enterFrame(&frame, stack());
    frame.calls++;
    if (!runRoutine(body.copies[index].routine, &node, &body, index)) return false;
    if (isStale(frame)) rt::leaveFrame(&frame, stack());
    return true;
  }

  // These three are the fast paths of runtime/arch/trampolines.h.
  void enterLibrary(Site& site) {
    if (site.library == nullptr) return;
    if (isStale(site.library->frame)) return rt::enterLibrary(&site);
    site.library->frame.calls++;
    site.library->frame.busy = 1;
  }

  Site* enterTarget(Site& site, uintptr_t address) {
    const uint64_t place = address * abi::kTargetSpread >> abi::kTargetShift & site.targets->mask;
    abi::Target& target = *site.targets->places()[place];
    if (target.address != address) return rt::enterTarget(&site, address);
    site.library = target.site.library;
    if (site.library != nullptr && isStale(site.library->frame))
      return rt::enterTarget(&site, address);
    enterLibrary(site);
    return &target.site;
  }

  void leaveLibrary(Site& site) {
    if (site.library == nullptr) return;
    if (isStale(site.library->frame)) return rt::leaveLibrary(&site);
    site.library->frame.busy = 0;
  }

  bool callUnknown(const Step& step, Site& site, uint32_t callee) {
    if (step.kind == Step::kIndirect) {
      head_.cursor = enterTarget(site, addressOf(callee));
    } else {
      head_.cursor = &site;
      enterLibrary(site);
    }
    const bool returned = program_.routines[callee].is_library
                              ? runRoutine(callee, nullptr, nullptr, 0)
                              : callFunction(callee, /*restores_cursor=*/true);
    if (!returned || step.kind == Step::kJump) return false;
    if (step.kind == Step::kSwitch) switchFibers();
    leaveLibrary(site);
    return true;
  }

  void switchFibers() {
    Stack* from = stack_;
    stack_ = from == &scheduler_ ? &fibers_[machine_.random.below(fibers_.size())] : &scheduler_;
    swapcontext(&from->context, &stack_->context);
  }

  void runFiber() {
    size_t index = 0;
    while (&fibers_[index] != stack_) index++;
    callFunction(program_.fibers[index], /*restores_cursor=*/true);
    switchFibers();
  }

  const Program& program_;
  const Conditions& conditions_;
  const Compiler compiled_;
  Machine machine_;
  Process process_;
  abi::ThreadHead& head_;
  std::vector<Truth> truth_;
  std::vector<CallLengths> lengths_;
  std::function<void(Machine&)> halfway_;
  Stack scheduler_;
  std::deque<Stack> fibers_;
  Stack* stack_ = &scheduler_;
};

}  // namespace

Outcome play(const Program& program, const Conditions& conditions, uint64_t seed) {
  return Player(program, conditions, seed).play();
}

}  // namespace pathprof::fake
