// A merge must give the same bytes whatever the order of its inputs. So each field is combined by a
// sum, a minimum, a maximum or a union.
#include "tools/sum/summary_sum.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "tools/base/saturating.h"

namespace pathprof {
namespace {

constexpr size_t kMaxNames = 64;

void addNames(proto::Part::Names& sum, const proto::Part::Names& other) {
  std::set<std::string> names(sum.names().begin(), sum.names().end());
  names.insert(other.names().begin(), other.names().end());
  sum.set_more(sum.more() || other.more() || names.size() > kMaxNames);
  sum.clear_names();
  for (const std::string& name : names) {
    if (static_cast<size_t>(sum.names_size()) < kMaxNames) sum.add_names(name);
  }
}

void addEndings(proto::Part& sum, const proto::Part& other) {
  if (other.endings().empty()) return;
  std::map<std::pair<proto::Ending::Kind, int>, uint64_t> counts;
  for (const proto::Part* part : {&std::as_const(sum), &other}) {
    for (const proto::Part::Endings& endings : part->endings()) {
      addTo(counts[{endings.ending().kind(), endings.ending().code()}], endings.count());
    }
  }
  sum.clear_endings();
  for (const auto& [ending, count] : counts) {
    proto::Part::Endings& endings = *sum.add_endings();
    endings.mutable_ending()->set_kind(ending.first);
    endings.mutable_ending()->set_code(ending.second);
    endings.set_count(count);
  }
}

void addSpan(proto::Part& sum, const proto::Part& other) {
  if (other.end_unix_ns() == 0) return;
  if (sum.end_unix_ns() == 0 || other.begin_unix_ns() < sum.begin_unix_ns()) {
    sum.set_begin_unix_ns(other.begin_unix_ns());
  }
  sum.set_end_unix_ns(std::max(sum.end_unix_ns(), other.end_unix_ns()));
}

bool beganLater(const proto::Part& a, const proto::Part& b) {
  const auto rank = [](const proto::Part& part) {
    return std::tuple(part.last_start_unix_ns(), part.program(),
                      std::vector(part.arguments().begin(), part.arguments().end()));
  };
  return rank(a) > rank(b);
}

}  // namespace

void addSummary(proto::Part& sum, const proto::Part& other, uint64_t weight) {
  const bool first = !sum.has_programs();
  sum.set_first_start_unix_ns(
      first ? other.first_start_unix_ns()
            : std::min(sum.first_start_unix_ns(), other.first_start_unix_ns()));
  if (first || beganLater(other, sum)) {
    sum.set_last_start_unix_ns(other.last_start_unix_ns());
    sum.set_program(other.program());
    *sum.mutable_arguments() = other.arguments();
  }
  addNames(*sum.mutable_programs(), other.programs());
  addNames(*sum.mutable_hosts(), other.hosts());
  addEndings(sum, other);
  if (weight != 0) addSpan(sum, other);
  sum.set_runs(saturatingAdd(sum.runs(), other.runs()));
  sum.set_processes(saturatingAdd(sum.processes(), other.processes()));
  sum.set_wall_ns(saturatingAdd(sum.wall_ns(), saturatingMultiply(other.wall_ns(), weight)));
  sum.set_tick_ns(std::max(sum.tick_ns(), other.tick_ns()));
  sum.set_clock_cost_ns(std::max(sum.clock_cost_ns(), other.clock_cost_ns()));
}

void addEnding(proto::Part& sum, const proto::Ending& ending, bool began_process) {
  proto::Part one;
  proto::Part::Endings& endings = *one.add_endings();
  *endings.mutable_ending() = ending;
  endings.set_count(1);
  addEndings(sum, one);
  sum.set_runs(saturatingAdd(sum.runs(), 1));
  sum.set_processes(saturatingAdd(sum.processes(), began_process ? 1 : 0));
}

RunSummary recordSummary(const proto::Part& summary) {
  RunSummary recorded{.program = summary.program(),
                      .arguments = {summary.arguments().begin(), summary.arguments().end()},
                      .hosts = {summary.hosts().names().begin(), summary.hosts().names().end()},
                      .more_hosts = summary.hosts().more(),
                      .runs = summary.runs(),
                      .processes = std::max<uint64_t>(summary.processes(), 1),
                      .endings = {},
                      .first_start_unix_ns = summary.first_start_unix_ns(),
                      .last_start_unix_ns = summary.last_start_unix_ns(),
                      .begin_unix_ns = summary.begin_unix_ns(),
                      .end_unix_ns = summary.end_unix_ns(),
                      .wall_ns = summary.wall_ns(),
                      .tick_ns = summary.tick_ns(),
                      .clock_cost_ns = summary.clock_cost_ns()};
  for (const proto::Part::Endings& endings : summary.endings()) {
    recorded.endings.push_back({endings.ending().kind(), endings.ending().code(), endings.count()});
  }
  return recorded;
}

}  // namespace pathprof
