#include "tools/report/html/latency_parts.h"

#include <algorithm>
#include <array>

#include "tools/base/first.h"
#include "tools/latency/slow_words.h"
#include "tools/sum/trace_set.h"

namespace pathprof {
namespace {

constexpr size_t kMostLatencies = 50;
constexpr size_t kMostColumns = 80;
constexpr size_t kMostCallsOneByOne = 10;
constexpr size_t kMostNamesOfCallers = 6;

// Where the timeline has the call, if its thread's ring still did.
void writeSpanInTrace(JsonWriter& json, const Profile& profile, const SlowCall& call) {
  const bool is_traced =
      std::ranges::any_of(profile.recording->traces, [&](const proto::Trace& trace) {
        return trace.process_id() == call.process_id && trace.tid() == call.tid &&
               trace.start_unix_ns() <= call.start_unix_ns &&
               call.start_unix_ns < trace.end_unix_ns();
      });
  if (!is_traced) return;
  const uint64_t begin = excess(call.start_unix_ns, originOfTraces(profile.recording->traces));
  json.values("span", std::array{begin, saturatingAdd(begin, call.ns)});
}

void writeTier(JsonWriter& json, const SlowCalls& slow, const Tier& tier, SlowWords& words) {
  json.field("title", SlowWords::introduce(slow, tier));
  json.field("from", tier.from_ns);
  json.objects("differences", words.differences(slow, tier), [&](const Difference& difference) {
    json.field("subject", difference.subject);
    json.field("text", difference.text);
    json.field("place", difference.place);
    json.values("remarks", difference.remarks);
  });
}

void writeLatency(JsonWriter& json, PathModel& model, ShownNames& names,
                  const FunctionLatency& latency) {
  const Histogram& histogram = latency.histogram;
  json.field("function", latency.function);
  json.field("calls", histogram.calls());
  for (const Percentile& each : kPercentiles)
    json.field(each.name, histogram.percentileNs(each.permille));
  json.field("max", histogram.longestNs());
  json.objects("bars", histogram.bars(kMostColumns), [&](const Histogram::Bar& bar) {
    json.field("from", bar.from_ns);
    json.field("to", bar.to_ns);
    json.field("calls", bar.calls);
  });

  SlowCalls slow(model, latency);
  SlowWords words(model, [&](FunctionId id) { return names.of(id); }, latency.function);
  json.values("cautions", SlowWords::cautions(slow));
  json.objects("tiers", slow.tiers(),
               [&](const Tier& tier) { writeTier(json, slow, tier, words); });
  json.objects("slowest", firstOf(latency.slowest, kMostCallsOneByOne), [&](const SlowCall& call) {
    const Account account = slow.explain(call);
    json.field("ns", call.ns);
    json.field("start", words.describeStart(call));
    json.field("thread", call.thread_name);
    json.field("pid", call.pid);
    json.field("tid", call.tid);
    writeSpanInTrace(json, model.profile, call);
    json.field("callers", words.chain(callersOf(model.profile, call, model.decisions.showsSystem()),
                                      kMostNamesOfCallers));
    json.field("times", words.describeTimes(account));
    json.array("decisions", [&] {
      for (const OutcomeRates& rates : account.outcomes) json.value(words.describe(rates));
    });
  });
}

}  // namespace

bool addLatencyPart(PathModel& model, ShownNames& names, PageWriter& page) {
  if (model.profile.recording->clock_globs.empty() || model.profile.span) return false;
  const std::vector<FunctionLatency> all = latenciesOf(model.profile);
  page.writePart("latency", [&](JsonWriter& json) {
    json.object([&] {
      json.field("count", all.size());
      json.values("notes", latencyNotes(model.profile));
      json.objects("functions", firstOf(all, kMostLatencies),
                   [&](const FunctionLatency& each) { writeLatency(json, model, names, each); });
    });
  });
  return true;
}

}  // namespace pathprof
