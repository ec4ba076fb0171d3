#include "runtime/record/latency.h"

#include "runtime/record/bands.h"
#include "runtime/record/choosing.h"
#include "runtime/record/clocking.h"
#include "runtime/record/nodes.h"
#include "runtime/record/records.h"
#include "runtime/record/stopwatch.h"
#include "runtime/system/clock.h"

namespace pathprof::rt {
namespace {

using abi::Record;

uint64_t keyOfFrame(const Record& frame) { return mix(frame.code->key, frame.frame->index); }

Stopwatch* firstCopyOf(const Journal& journal, const ChosenFrame& chosen) {
  for (Stopwatch* other = journal.stopwatches; other != nullptr; other = other->next) {
    const ChosenFrame& its = *other->latency.chosen;
    if (its.module == chosen.module && its.function == chosen.function &&
        its.graph == chosen.graph) {
      return other->first_copy;
    }
  }
  return nullptr;
}

Stopwatch* stopwatchFor(Thread& thread, const Record& frame) {
  Journal& journal = *thread.journal;
  return findOrList(thread, journal.stopwatches_by_frame, journal.stopwatches, keyOfFrame(frame),
                    [&](Stopwatch& made) {
                      made.latency.chosen = chosenFrameOf(frame);
                      made.first_copy = firstCopyOf(journal, *made.latency.chosen);
                      if (made.first_copy == nullptr) made.first_copy = &made;
                      made.shortest_ns = ~uint64_t{0};
                      push(journal.latencies, &made.latency);
                    });
}

// Returns null when memory runs out.
OpenShare* shareOf(Thread& thread, Stopwatch& watch, Record& frame) {
  OpenShare* found = findOrAdd(watch.shares_by_frame, reinterpret_cast<uintptr_t>(&frame),
                               [&] { return allocateInJournal<OpenShare>(thread); });
  if (found == nullptr || found->call == watch.call_number) return found;
  found->call = watch.call_number;
  found->share.frame = &frame;
  for (uint64_t& figure : found->share.figures) figure = 0;
  found->next = watch.shares;
  return watch.shares = found;
}

uint64_t* figuresOf(Thread& thread, Stopwatch& watch, Record& frame) {
  OpenShare* own = watch.own_share;
  OpenShare* found = own->share.frame != &frame ? shareOf(thread, watch, frame) : nullptr;
  return (found != nullptr ? found : own)->share.figures;
}

void stopTakingApart(Journal& journal, Stopwatch& watch) {
  Stopwatch** at = &journal.running;
  while (*at != &watch) at = &(*at)->next_running;
  *at = watch.next_running;
  watch.outermost = nullptr;
}

// An inlined frame's last path is counted only now (see pass/lower/directory.h). A copy that is
// still running has the new call within it, and the paths are then that one's.
bool takeOverCounters(Thread& thread, Stopwatch& watch) {
  Stopwatch* watcher = watch.first_copy->watcher;
  if (watcher != nullptr && watcher->outermost != nullptr) return false;
  if (watcher != nullptr && watcher->band != nullptr) addPaths(thread, *watcher);
  watch.first_copy->watcher = nullptr;
  return true;
}

void takeApart(Thread& thread, Stopwatch& watch, OpenCall& call) {
  Journal& journal = *thread.journal;
  if (watch.outermost != nullptr) stopTakingApart(journal, watch);
  const bool may_watch = takeOverCounters(thread, watch);
  watch.band = nullptr;
  if (isJournalFull(journal)) return;
  watch.call_number++;
  watch.shares = nullptr;
  watch.own_share = shareOf(thread, watch, *call.frame);
  if (watch.own_share == nullptr) return;
  Pins*& pins = watch.own_share->pins;
  if (pins == nullptr) pins = allocateInJournal<Pins>(thread);
  if (pins == nullptr) return;
  watch.own_share->share.figures[kShareCalls] = 1;
  watch.watches_paths = may_watch && watch.paths.begin(thread, *watch.latency.chosen,
                                                       nodeOf(*call.frame->frame).counters);
  if (watch.watches_paths) watch.first_copy->watcher = &watch;
  watch.outermost = &call;
  watch.next_running = journal.running;
  journal.running = &watch;
}

// The first of the open calls that is not beneath `stack`.
OpenCall*& placeOnStack(Stopwatch& watch, uintptr_t stack) {
  OpenCall** at = &watch.open_calls;
  while (*at != nullptr && (*at)->stack < stack) at = &(*at)->next;
  return *at;
}

void endCallAt(Thread& thread, Stopwatch& watch, OpenCall*& place) {
  Journal& journal = *thread.journal;
  OpenCall& call = *place;
  const uint64_t ns = journal.noted_ns > call.start_ns ? journal.noted_ns - call.start_ns : 0;
  watch.ended_calls++;
  if (ns < watch.shortest_ns) watch.shortest_ns = ns;
  Band* band = addLength(thread, watch.latency, ns);
  if (&call == watch.outermost) {
    stopTakingApart(journal, watch);
    if (band != nullptr) addShares(thread, watch, *band, call, ns);
    if (watch.watches_paths && call.frame->kind == RecordKind::kFunction)
      takeOverCounters(thread, watch);
  }
  place = call.next;
  call.next = watch.spare_calls;
  watch.spare_calls = &call;
}

}  // namespace

void beginChosenCall(Thread& thread, Record& frame, uintptr_t stack) {
  Stopwatch* watch = stopwatchFor(thread, frame);
  if (watch == nullptr) return;
  OpenCall*& place = placeOnStack(*watch, stack);
  if (&place != &watch->open_calls) thread.journal->has_many_stacks = 1;
  if (place == nullptr || place->stack != stack) {
    OpenCall* made = watch->spare_calls;
    if (made == nullptr) made = allocateInJournal<OpenCall>(thread);
    if (made == nullptr) return;
    watch->spare_calls = made->next;
    *made = {place, stack, &frame, 0};
    place = made;
  }
  OpenCall& call = *place;
  call.frame = &frame;
  // Only a node on a cycle can be within a call of its own function.
  const bool is_inner = watch->outermost != nullptr && watch->outermost->stack > stack &&
                        nodeOf(*frame.frame).frame(0).jumps != 0;
  if (!is_inner) takeApart(thread, *watch, call);
  // So that none of the above is in its length.
  call.start_ns = isClockDear() ? thread.journal->noted_ns : now();
}

void endChosenCall(Thread& thread, Record& frame, uintptr_t stack) {
  Stopwatch* watch = find(thread.journal->stopwatches_by_frame, keyOfFrame(frame));
  if (watch == nullptr) return;
  OpenCall*& place = placeOnStack(*watch, stack);
  if (&place != &watch->open_calls) thread.journal->has_many_stacks = 1;
  if (place != nullptr && place->frame == &frame) endCallAt(thread, *watch, place);
}

// The tree has one call of the frame on this stack. That is the nearest, and any further down are
// other fibers'. It is at `stack` itself if it was inlined, or began before it had a frame.
void endUnwoundCall(Thread& thread, Record& frame, uintptr_t stack) {
  Stopwatch* watch = find(thread.journal->stopwatches_by_frame, keyOfFrame(frame));
  if (watch == nullptr) return;
  OpenCall** nearest = nullptr;
  for (OpenCall** at = &watch->open_calls; *at != nullptr && (*at)->stack <= stack;
       at = &(*at)->next) {
    if ((*at)->frame == &frame) nearest = at;
  }
  if (nearest != nullptr) endCallAt(thread, *watch, *nearest);
}

void endCallsBeneath(Thread& thread, const Record& frame, uintptr_t stack) {
  for (Stopwatch* watch = thread.journal->stopwatches; watch != nullptr; watch = watch->next) {
    while (const OpenCall* call = watch->open_calls) {
      const bool is_within = call->stack == stack && call->frame->depth > frame.depth;
      if (call->stack >= stack && !is_within) break;
      endCallAt(thread, *watch, watch->open_calls);
    }
  }
}

void forgetOpenCalls(Journal& journal) {
  journal.running = nullptr;
  for (Stopwatch* watch = journal.stopwatches; watch != nullptr; watch = watch->next) {
    OpenCall*& end = placeOnStack(*watch, ~uintptr_t{0});
    end = watch->spare_calls;
    watch->spare_calls = exchange(watch->open_calls, nullptr);
    watch->outermost = nullptr;
  }
}

void shareOut(Thread& thread, const NotedStretch& stretch) {
  const uint64_t end_ns = thread.journal->noted_ns;
  const ShareFigure off_cpu = stretch.slept ? kShareBlockedNs : kSharePreemptedNs;
  const auto least = [](uint64_t a, uint64_t b) { return a < b ? a : b; };
  for (Stopwatch* watch = thread.journal->running; watch != nullptr; watch = watch->next_running) {
    const uint64_t start_ns = watch->outermost->start_ns;
    const uint64_t elapsed_ns = end_ns > start_ns ? end_ns - start_ns : 0;
    const uint64_t ns = least(stretch.ns, elapsed_ns), frame_ns = least(stretch.frame_ns, ns);
    const uint64_t off_ns = least(stretch.off_cpu_ns, ns), frame_off_ns = least(off_ns, frame_ns);
    uint64_t* pool = figuresOf(thread, *watch, stretch.owner);
    pool[kShareNs] += ns - frame_ns;
    pool[off_cpu] += off_ns - frame_off_ns;
    if (!stretch.is_sample) continue;
    uint64_t* own = figuresOf(thread, *watch, stretch.frame);
    own[kShareNs] += frame_ns;
    own[off_cpu] += frame_off_ns;
    own[kShareTicks] += &stretch.frame != &stretch.owner;
    if (watch->ended_calls == 0) continue;
    // Where a thread was preempted says nothing.
    watch->own_share->pins->followSample(*thread.journal, stretch.frame, *watch->outermost->frame,
                                         stretch.slept ? ns : ns - off_ns,
                                         watch->latency.total_ns.value / watch->ended_calls);
  }
}

void countClockedCall(Thread& thread, Record& frame) {
  for (Stopwatch* watch = thread.journal->running; watch != nullptr; watch = watch->next_running) {
    figuresOf(thread, *watch, frame)[kShareCalls]++;
  }
}

void reviewCallee(Thread& thread, Record& frame) {
  Stopwatch& innermost = *thread.journal->running;
  if (frame.entered_ns == 0) return;
  innermost.own_share->pins->review(
      frame, *innermost.outermost->frame, figuresOf(thread, innermost, frame)[kShareCalls],
      thread.journal->noted_ns - frame.entered_ns, innermost.shortest_ns);
}

}  // namespace pathprof::rt
