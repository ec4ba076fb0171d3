// The structures here are frozen: they are what release 1.0 wrote. Counters and modules have the
// same layout today, so the runtime's encoder writes those, and this file the call trees.
#include "tools/load/live_layout_1.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime/encode/heap_output.h"
#include "runtime/encode/run_encoder.h"

namespace pathprof {
namespace {
namespace layout1 {

using schema::Context;

// If one of these fails, layout 1 needs its own copy of that structure.
static_assert(sizeof(rt::Chunk) == 56 && sizeof(rt::Module) == 72 && sizeof(rt::Bytes) == 16);
static_assert(sizeof(rt::CounterBlock) == 40 && sizeof(rt::KeyedRecord) == 48);
static_assert(offsetof(rt::Process, modules) == 136 && offsetof(rt::Process, profiles) == 176);

// It was the start of today's rt::Process.
struct Process {
  uint64_t words[24];
};

struct Address {
  uint64_t key;
  Address* children[2];
  uint64_t name_hash;
};

struct Slot {
  uint64_t callee, stamp;
  uint64_t calls;
  void *record, *callees;
  uint32_t index : 24;
  uint32_t jumps : 8;
  uint32_t shape;
};

constexpr Context::Field kFigures[] = {
    Context::kClockedCalls, Context::kClockedNs, Context::kOwnTicks, Context::kLentTicks,
    Context::kTicks,        Context::kStalledNs, Context::kOffCpuNs};
constexpr size_t kFigureCount = std::size(kFigures);
constexpr size_t kClockedNs = 1;

struct Record {
  Record* parent;
  Slot* slot;
  void* profile;
  uint64_t id;
  uint8_t clocked, recursive, on_cycle;
  uint8_t kind;  // A Context.Kind.
  uint32_t trial_calls;
  uint64_t trial_ns, entered_ns, calls_at_sample;
  uint64_t longest_ns;
  uint64_t figures[kFigureCount];
  Record* next;
  uint64_t module;
  uint32_t body, site;
  uint64_t address;
  rt::Bytes target;
  void *epoch, *folded;
  uint64_t written[kFigureCount];
  uint64_t written_calls;
  Record* next_to_write;
  uint32_t number, wanted;
};

struct ThreadProfile {
  ThreadProfile* next;
  void* thread;
  char name[16];
  uint32_t tid, main;
  uint64_t threads, written_threads;
  uint64_t cpu_ns, written_cpu_ns;
  Record* records;  // Newest first, so a parent comes after its children.
  Slot* root;
};

constexpr uint32_t kRunning = 1;

struct Thread {
  Thread* next;
  void* head;
  uint32_t state, tid;
  ThreadProfile *profile, *shared_profile;
  void *hot, *cold;
  uint64_t tree_bytes, keyed_entries;
  uint64_t settled_ns, tick, coarse_ns, cpu_ns, cpu_read_ns;
  Record *position, *last_library;
};

static_assert(sizeof(Slot) == 48 && sizeof(Record) == 272);
static_assert(sizeof(ThreadProfile) == 88 && sizeof(Thread) == 128);

// An rt::Address has grown since, and one at the end of a chunk would seem to lie outside it.
class Memory {
 public:
  explicit Memory(LiveCopy& copy) : copy_(copy) {}

  template <typename T>
  T* at(T* pointer, uint64_t count = 1) {
    return copy_.at(pointer, count);
  }

  // The result is valid until the next call.
  rt::Address* at(rt::Address* pointer) {
    const Address* found = copy_.at(reinterpret_cast<Address*>(pointer));
    if (found == nullptr) return nullptr;
    address_.name_hash = found->name_hash;
    return &address_;
  }

 private:
  LiveCopy& copy_;
  rt::Address address_ = {};
};

// As rt::ThreadEncoder.
class ThreadEncoder {
 public:
  static constexpr uint32_t kMinorVersion = 0;

  ThreadEncoder(const rt::Encoding<Memory, rt::HeapPages>& to, rt::Run<rt::HeapPages>& run)
      : memory_(to.memory),
        profiles_(reinterpret_cast<ThreadProfile*>(to.process.profiles)),
        wire_(run.wire) {}

  template <typename MakeRoom>
  void encode(MakeRoom make_room) {
    for (ThreadProfile* profile = memory_.at(profiles_); profile != nullptr && make_room();
         profile = memory_.at(profile->next)) {
      thread(*profile);
    }
  }

 private:
  // The records that have news, and their ancestors, children first.
  std::vector<std::pair<Record*, const Slot*>> recordsToWrite(const ThreadProfile& profile) {
    std::vector<std::pair<Record*, const Slot*>> records;
    for (Record* record = memory_.at(profile.records); record != nullptr;
         record = memory_.at(record->next)) {
      const Slot* slot = memory_.at(record->slot);
      if (slot == nullptr) continue;
      const bool has_news = slot->calls != record->written_calls ||
                            !std::ranges::equal(record->figures, record->written);
      if (std::exchange(record->wanted, 0) == 0 && !has_news) continue;
      if (Record* parent = memory_.at(record->parent)) parent->wanted = 1;
      records.emplace_back(record, slot);
    }
    return records;
  }

  void thread(ThreadProfile& profile) {
    const auto records = recordsToWrite(profile);
    const uint64_t threads = rt::markWritten(profile.threads, profile.written_threads);
    const uint64_t cpu_ns = rt::markWritten(profile.cpu_ns, profile.written_cpu_ns);
    if (records.empty() && threads == 0 && cpu_ns == 0) return;
    wire_.nest(schema::Profile::kPacket, [&] {
      wire_.nest(schema::Packet::kThread, [&] {
        wire_.bytes(schema::Thread::kName, profile.name,
                    strnlen(profile.name, sizeof profile.name));
        wire_.number(schema::Thread::kTid, profile.tid);
        wire_.number(schema::Thread::kThreads, threads);
        wire_.number(schema::Thread::kMain, profile.main);
        wire_.number(schema::Thread::kCpuNs, cpu_ns);
        for (size_t number = 0; number < records.size(); ++number) {
          const auto& entry = records[records.size() - 1 - number];
          entry.first->number = number;
          wire_.nest(schema::Thread::kContexts, [&] { context(*entry.first, *entry.second); });
        }
      });
    });
  }

  void context(Record& record, const Slot& slot) {
    if (const Record* parent = memory_.at(record.parent)) {
      wire_.number(Context::kParent, parent->number);
    }
    wire_.fixed(Context::kModule, record.module);
    wire_.number(Context::kBody, record.body);
    wire_.number(Context::kSlot, slot.index);
    wire_.number(Context::kSite, record.site);
    if (record.kind == static_cast<uint8_t>(Context::Kind::kLibraryTarget)) {
      const rt::Bytes name = record.target;
      const char* letters = memory_.at(static_cast<const char*>(name.data), name.size);
      if (letters != nullptr) wire_.bytes(Context::kTarget, letters, name.size);
    }
    wire_.number(Context::kKind, record.kind);
    wire_.number(Context::kRecursive, record.recursive);
    wire_.number(Context::kCalls, rt::markWritten(slot.calls, record.written_calls));
    for (size_t i = 0; i < kFigureCount; ++i) {
      wire_.number(kFigures[i], rt::markWritten(record.figures[i], record.written[i]));
    }
    wire_.number(Context::kLongestNs, record.longest_ns);
  }

  Memory& memory_;
  ThreadProfile* profiles_;
  rt::Wire<rt::HeapPages>& wire_;
};

// Gives running threads their time since their last event, and returns the latest time seen.
uint64_t settle(LiveCopy& copy, Thread* threads, uint64_t now_ns) {
  uint64_t latest = now_ns;
  for (Thread* thread = copy.at(threads); thread != nullptr; thread = copy.at(thread->next)) {
    latest = std::max(latest, thread->settled_ns);
    if (thread->state != kRunning || thread->settled_ns >= now_ns) continue;
    Record* frame = copy.at(thread->position);
    while (frame != nullptr && frame->clocked == 0) frame = copy.at(frame->parent);
    if (frame != nullptr) frame->figures[kClockedNs] += now_ns - thread->settled_ns;
  }
  return latest;
}

}  // namespace layout1
}  // namespace

std::optional<std::string> encodeLayout1(LiveCopy& copy, rt::Ending ending, uint64_t now_ns,
                                         rt::Run<rt::HeapPages>& run) {
  using layout1::Process;
  const Process* found = copy.at(static_cast<Process*>(copy.process()));
  if (found == nullptr) return std::nullopt;
  static_assert(sizeof(Process) == offsetof(rt::Process, profile_count) + sizeof(uint64_t));
  rt::Process process = {};
  std::memcpy(&process, found, sizeof(Process));

  const uint64_t until_ns =
      layout1::settle(copy, reinterpret_cast<layout1::Thread*>(process.threads), now_ns);
  layout1::Memory memory(copy);
  rt::HeapOutput output{process};
  rt::RunEncoder<layout1::Memory, rt::HeapPages, rt::HeapOutput, layout1::ThreadEncoder>(
      memory, process, run, output)
      .encode(ending, until_ns);
  return std::move(output.bytes);
}

}  // namespace pathprof
