#include "tools/load/source_adder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "tools/load/source_reader.h"
#include "tools/sum/summary_sum.h"

namespace pathprof {
namespace {

constexpr size_t kMaxArenaBlock = size_t{32} << 20;

}  // namespace

absl::Status SourceAdder::addRun(const WholeRun& run, uint64_t weight, Totals& totals,
                                 Findings& findings) {
  const uint64_t numbers = std::max<uint64_t>(run.parts, 1);
  if (choice_.run && (*choice_.run < run.number || *choice_.run >= run.number + numbers)) {
    keepModules(run, cache_, earlier_modules_, findings);
    return absl::OkStatus();
  }

  const size_t wanted = std::min<size_t>(run.size, kMaxArenaBlock);
  // Protobuf's arena keeps data at the end of a block, and does not align that end. So the block's
  // size is a power of two.
  if (wanted > arena_block_.size()) arena_block_ = std::vector<char>(std::bit_ceil(wanted));
  google::protobuf::ArenaOptions options;
  options.initial_block = arena_block_.data();
  options.initial_block_size = arena_block_.size();
  options.max_block_size = kMaxArenaBlock;
  google::protobuf::Arena arena(options);
  absl::StatusOr<DecodedRun> decoded = decodeRun(run, cache_, earlier_modules_, arena, findings);
  if (!decoded.ok()) return decoded.status();

  if (!std::ranges::all_of(run.packets, &RawPacket::known)) addWriterSchema(totals, run.origin);
  addExtras(totals.extras, decoded->extras);
  for (uint64_t number = run.number; number < run.number + numbers; ++number) {
    if (choice_.run && number != *choice_.run) continue;
    DecodedPart& part = decoded->parts[number - run.number];
    if (!choice_.has_traces) part.timings.traces.clear();
    if (run.parts == 0 && choice_.has_dump && !choice_.has_dump(run)) {
      addIdentity(totals, part);
      continue;
    }
    PartSum& sum = addPart(totals, part, weight);
    sum.has_merged_runs |= run.parts > 0;
    if (on_added) on_added(number, run, *decoded, part, sum);
    if (run.parts > 0) continue;
    OpenRun& open = open_runs_[number];
    open.part = &sum;
    open.ending = decoded->ending;
    open.began_process |= run.header().sequence() == 0 || choice_.has_dump != nullptr;
  }
  return absl::OkStatus();
}

absl::Status SourceAdder::add(const Source& source, Totals& totals, Findings& findings) {
  SourceVisitor visitor;
  visitor.run = [&](const WholeRun& run) {
    return addRun(run, source.input->weight, totals, findings);
  };
  visitor.segment = [&](const Origin& origin, const Segment& segment) {
    if (on_segment) on_segment(origin, segment);
    if (segment.kind != Segment::Kind::kPacketBetweenRuns) return;
    addUnknownPacket(totals.extras, segment.packets.front());
    addWriterSchema(totals, origin);
  };
  earlier_modules_.clear();
  absl::Status status = readSource(source, visitor, runs_numbered_, findings);
  for (const auto& [number, run] : std::exchange(open_runs_, {})) {
    addEnding(run.part->summary, run.ending, run.began_process);
  }
  return status;
}

absl::Status SourceAdder::addAll(const std::vector<Input>& inputs, bool strict, Totals& totals,
                                 Findings& findings) {
  if (inputs.empty()) return absl::InvalidArgumentError("no profile was named");
  for (const Source& source : findSources(inputs)) {
    if (absl::Status status = add(source, totals, findings); !status.ok()) return status;
  }
  return strict ? findings.strictStatus() : absl::OkStatus();
}

}  // namespace pathprof
