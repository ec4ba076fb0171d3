#include "tools/report/json/locks_json.h"

#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/report/json/paths_json.h"
#include "tools/timeline/locks.h"

namespace pathprof {
namespace {

void writeWaitSum(JsonWriter& json, const WaitSum& sum) {
  json.field("wait_ns", sum.ns);
  json.field("waits", sum.waits);
  json.field("unfinished_waits", sum.unfinished);
  json.field("longest_ns", sum.longest_ns);
}

void writeStackWaits(JsonWriter& json, const Profile& profile, const StackWaits& waits) {
  writeWaitSum(json, waits);
  json.field("seen", waits.known);
  json.values("threads", waits.threads);
  json.objects("stack", waits.stack, [&](const StackLine& line) {
    json.field("function", line.function);
    json.field("name", profile.name(line.function));
    writePlace(json, profile, line.at);
  });
}

}  // namespace

void writeLocks(JsonWriter& json, const Profile& profile, const ViewOptions& options) {
  const std::vector<ContendedLock> locks =
      keepOnlyFirst(rankLocks(profile, options.matches), options.top.value_or(kNoLimit));
  const auto write_stack = [&](const StackWaits& waits) { writeStackWaits(json, profile, waits); };
  json.objects("locks", locks, [&](const ContendedLock& each) {
    const proto::LockWaits::Lock& lock = each.lock;
    json.field("name", each.name);
    json.field("kind", each.is_read_write ? "read_write" : "mutex");
    json.fieldOrNull("symbol", !lock.symbol().empty(), lock.symbol());
    json.fieldOrNull("offset", !lock.symbol().empty(), lock.offset());
    json.fieldOrNull("address", lock.address() != 0, absl::StrCat("0x", absl::Hex(lock.address())));
    writeWaitSum(json, each);
    json.objects("releasers", each.releasers, write_stack);
    json.objects("waiters", each.waiters, write_stack);
  });
}

}  // namespace pathprof
