#include "tools/report/json/latency_json.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "tools/base/text.h"

namespace pathprof {
namespace {

uint64_t roundedNs(double ns) { return wholeNumber(ns + 0.5); }

}  // namespace

LatencyJson::LatencyJson(PathsJson& paths, const ViewOptions& options, JsonWriter& json)
    : paths_(paths), profile_(paths.model().profile), options_(options), json_(json) {
  for (FunctionLatency& each : latenciesOf(profile_)) {
    const FunctionId id = each.function;
    latencies_[id] = std::move(each);
  }
}

void LatencyJson::writeLatencyOf(FunctionId id) {
  const auto found = latencies_.find(id);
  if (found == latencies_.end()) return;
  const Histogram& histogram = found->second.histogram;
  json_.object("latency", [&] {
    json_.field("count", histogram.calls());
    for (const Percentile& each : kPercentiles) {
      json_.field(absl::StrCat(each.name, "_ns").c_str(), histogram.percentileNs(each.permille));
    }
    json_.field("max_ns", histogram.longestNs());
    json_.field("total_ns", histogram.totalNs());
    if (options_.latency) {
      json_.objects("histogram", histogram.buckets(), [&](const Histogram::Bar& bar) {
        json_.field("from_ns", bar.from_ns);
        json_.field("to_ns", bar.to_ns);
        json_.field("count", bar.calls);
      });
    }
    if (options_.slowest) writeSlowest(found->second);
  });
}

void LatencyJson::writeSlowest(const FunctionLatency& latency) {
  SlowCalls slow(paths_.model(), latency);
  json_.field("detailed_count", slow.calls());
  json_.object("typical", [&] { writeTime(slow.typicalTime()); });
  json_.objects("tiers", slow.tiers(), [&](const Tier& tier) {
    json_.field("count", tier.calls);
    json_.real("share", fraction(tier.calls, slow.calls()));
    json_.field("from_ns", tier.from_ns);
    json_.field("to_ns", tier.to_ns);
    writeTime(tier.mean.time);
    writeAccount(tier.mean);
  });
  json_.objects("slowest", latency.slowest, [&](const SlowCall& call) { writeCall(slow, call); });
}

void LatencyJson::writeCall(SlowCalls& slow, const SlowCall& call) {
  const Account account = slow.explain(call);
  json_.field("start_unix_ns", call.start_unix_ns);
  json_.field("pid", call.pid);
  json_.field("tid", call.tid);
  json_.field("thread", call.thread_name);
  writeNames("callers", callersOf(profile_, call, options_.show_system));
  writeTime(account.time);
  writeAccount(account);
  if (account.has_decisions) writeRates("all_decisions", slow.allOutcomesOf(call));
}

void LatencyJson::writeAccount(const Account& account) {
  json_.objects("parts", account.parts, [&](const CallPart& part) {
    writeNames("callees", part.chain);
    json_.field("ns", roundedNs(part.time.ns()));
    json_.field("waiting_ns", roundedNs(part.time.waiting_ns));
    json_.field("sampled_ns", roundedNs(part.time.sampled_ns));
    json_.field("typical_ns", roundedNs(part.typical_ns));
    json_.field("typical_is_bound", part.typical_is_bound);
    if (!part.lock) return;
    json_.fieldOrNull("lock", !part.lock->lock.empty(), part.lock->lock);
    json_.fieldOrNull("holder", part.lock->releaser != kNone, profile_.name(part.lock->releaser));
  });
  if (account.has_decisions) writeRates("decisions", account.outcomes);
}

void LatencyJson::writeTime(const PartTime& time) {
  json_.field("ns", roundedNs(time.ns()));
  json_.field("cpu_ns", roundedNs(time.running_ns));
  json_.field("waiting_ns", roundedNs(time.waiting_ns));
  json_.field("preempted_ns", roundedNs(time.preempted_ns));
}

void LatencyJson::writeRates(const char* key, const std::vector<OutcomeRates>& outcomes) {
  json_.objects(key, outcomes, [&](const OutcomeRates& rates) {
    paths_.writeOutcome(rates.outcome);
    json_.field("at_most_once", rates.once_per_call);
    json_.real("per_call", rates.here);
    json_.real("per_typical_call", rates.typical);
    json_.real("per_any_call", rates.all);
  });
}

void LatencyJson::writeNames(const char* key, const std::vector<FunctionId>& functions) {
  json_.array(key, [&] {
    for (const FunctionId id : functions) json_.value(profile_.name(id));
  });
}

void LatencyJson::writeGlobs() {
  if (profile_.recording->clock_globs.empty()) return;
  json_.objects("clock_globs", profile_.recording->clock_globs, [&](const proto::ClockGlob& glob) {
    json_.field("glob", toUtf8(glob.glob()));
    json_.field("matched", glob.matched());
    json_.objects("misses", glob.misses(), [&](const proto::ClockGlob::Miss& miss) {
      const std::string reason =
          absl::AsciiStrToLower(proto::ClockGlob::Miss::Reason_Name(miss.reason()));
      json_.field("name", toUtf8(miss.name()));
      json_.fieldOrNull("reason", !reason.empty(), reason);
    });
  });
}

}  // namespace pathprof
