#include "runtime/record/choosing.h"

#include "runtime/base/glob.h"
#include "runtime/encode/miss.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/record/nodes.h"
#include "runtime/system/message.h"

namespace pathprof::rt {
namespace {

using Name = Text<abi::kLongestName + 1>;

uint64_t keyOf(uint64_t module, uint32_t body, uint32_t slot) {
  return mix(mix(module, body), slot);
}

void addGlob(Name& text) {
  while (text.size() != 0 && text.string()[text.size() - 1] == ' ') text.shortenTo(text.size() - 1);
  if (text.cut())
    return say("PATHPROF_CLOCK has a glob of over 500 letters; ignoring ", text.string());
  auto* glob = text.size() != 0 ? allocate<Glob>(process->arena) : nullptr;
  if (glob == nullptr) return;
  glob->text = {keep(text.string(), text.size() + 1).data, text.size()};
  Glob** end = &process->globs;
  while (*end != nullptr) end = &(*end)->next;
  if (glob->text.data != nullptr) store(*end, glob);
}

const char* lettersOf(Bytes text) { return static_cast<const char*>(text.data); }

void noteMatch(Glob& glob, Name& name, uint32_t flags) {
  if ((flags & abi::kHasFrames) != 0) store(glob.has_frames, 1);
  Match* made = nullptr;
  Match* match =
      findOrAdd(glob.matches_by_name, mix(abi::symbolHash(name.string(), name.size()), name.size()),
                [&] { return made = allocate<Match>(process->arena); });
  if (match == nullptr) return;
  if (flags != abi::kHasFrames && match->name.size == 0) {
    match->name = {keep(name.string(), name.size() + 1).data, name.size()};
  }
  __atomic_fetch_or(&match->flags, flags, __ATOMIC_RELEASE);
  if (match == made) push(glob.matches, match);
}

class DirectoryReader {
 public:
  explicit DirectoryReader(const abi::Unit& unit) : unit_(unit), at_(unit.directory) {}

  void read() {
    Name name;
    while (at_ < unit_.directory + unit_.directory_size) {
      name.shortenTo(number());
      for (; *at_ != '\0'; at_++) name << static_cast<char>(*at_);
      at_++;
      const uint32_t flags = number();
      bool is_chosen = false;
      for (Glob* glob = process->globs; glob != nullptr; glob = glob->next) {
        if (!matchesName(lettersOf(glob->text), name.string())) continue;
        noteMatch(*glob, name, flags);
        is_chosen = true;
      }
      for (uint32_t groups = number(); groups > 0; groups--) readGroup(is_chosen);
    }
  }

 private:
  uint32_t number() {
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      value |= (*at_ & 0x7fU) << shift;
      if (*at_++ < 0x80) return value;
    }
  }

  void readGroup(bool is_chosen) {
    ChosenFrame model = {};
    model.module = unit_.id;
    model.function = number();
    model.graph = number();
    model.table = number();
    model.span_count = number();
    if (is_chosen) {
      model.spans = static_cast<abi::CounterSpan*>(
          allocate(process->arena, model.span_count * sizeof(abi::CounterSpan)));
    }
    for (uint32_t i = 0; i < model.span_count; i++) {
      const abi::CounterSpan span = {number(), number()};
      if (model.spans != nullptr) model.spans[i] = span;
    }
    for (uint32_t frames = number(); frames > 0; frames--) {
      model.body = number();
      model.slot = number();
      if (model.spans == nullptr) continue;
      findOrAdd(process->chosen_frames, keyOf(unit_.id, model.body, model.slot), [&] {
        auto* chosen = allocate<ChosenFrame>(process->arena);
        if (chosen != nullptr) copyBytes(chosen, &model, sizeof model);
        return chosen;
      });
    }
  }

  const abi::Unit& unit_;
  const uint8_t* at_;
};

const char* explain(MissReason reason) {
  switch (reason) {
    case MissReason::kInlined:
      return " was inlined and has no frame, or is unused. Give it __attribute__((noinline))";
    case MissReason::kPartlyInlined:
      return " was inlined in places with no frame, and those calls are not clocked. Give it "
             "__attribute__((noinline))";
    case MissReason::kSkipped:
      return " is not instrumented";
    default:
      return " is a coroutine, so no one frame holds a whole call";
  }
}

void complainOf(const Glob& glob) {
  const char* text = lettersOf(glob.text);
  bool is_plain = true;
  for (const char* at = text; *at != '\0'; at++) is_plain &= *at != '*' && *at != '?';
  for (const Match* match = load(glob.matches); match != nullptr; match = match->next) {
    if (!isMiss(match->flags) || match->name.data == nullptr) continue;
    const char* why = explain(reasonOfMiss(match->flags));
    if (glob.has_frames == 0) {
      return say("PATHPROF_CLOCK: ", text,
                 " matches nothing that can be clocked: ", lettersOf(match->name), why);
    }
    if (is_plain) return say("PATHPROF_CLOCK: ", lettersOf(match->name), why);
  }
  if (glob.has_frames != 0) return;
  const bool is_imported =
      find(process->placed_functions, abi::symbolHash(text, glob.text.size)) != nullptr;
  say("PATHPROF_CLOCK: ", text, " matches no function that can be clocked",
      is_imported                      ? ": it is in a library that has no timers"
      : process->some_lack_timers != 0 ? ". Only the modes all and time have timers"
                                       : "");
}

}  // namespace

void readGlobs(const char* list) {
  if (list == nullptr) return;
  // The commas between parameters and template arguments go with their brackets.
  Name glob;
  abi::eachLetterOfBareName(list, [&](char letter) {
    if (letter == ',') return addGlob(glob), glob.clear();
    if (letter != ' ' || glob.size() != 0) glob << letter;
  });
  addGlob(glob);
  if (process->globs == nullptr) say("PATHPROF_CLOCK names no function; ignoring ", list);
}

void chooseFrames(const abi::Unit& unit) {
  if (process->globs == nullptr) return;
  if (unit.directory == nullptr) store(process->some_lack_timers, 1);
  DirectoryReader(unit).read();
}

const ChosenFrame* chosenFrameOf(const abi::Record& frame) {
  return find(process->chosen_frames,
              keyOf(frame.code->module, frame.code->index, frame.frame->index));
}

void complainOfGlobs() {
  for (const Glob* glob = process->globs; glob != nullptr; glob = glob->next) complainOf(*glob);
}

}  // namespace pathprof::rt
