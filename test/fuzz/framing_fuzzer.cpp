// Fuzzes the cutting of bytes into runs and damage. Beyond not crashing: the segments cover the
// input with no gap, and no damage costs the whole run that follows it.
#include <cstddef>
#include <cstdint>
#include <string>

#include "test/fuzz/require.h"
#include "tools/format/framing.h"
#include "tools/format/run_writer.h"

namespace pathprof {
namespace {

// Returns the last segment, or nothing if the input was refused.
std::optional<Segment> scanAll(std::string_view bytes) {
  ByteStream stream(bytes);
  RunScanner scanner(stream);
  Segment last;
  while (true) {
    absl::StatusOr<std::optional<Segment>> next = scanner.next();
    if (!next.ok()) return std::nullopt;
    std::optional<Segment>& segment = *next;
    if (!segment) return last;
    require(segment->offset == last.offset + last.size, "a segment follows the one before");
    uint64_t end = segment->offset;
    for (const RawPacket& packet : segment->packets) {
      require(packet.offset == end, "a packet follows the one before");
      end += packet.size;
    }
    require(segment->kind == Segment::Kind::kDamage || end == segment->offset + segment->size,
            "packets fill their run");
    last = *std::move(segment);
  }
}

void fuzzFraming(std::string_view input) {
  const google::protobuf::LogSilencer silencer;
  scanAll(input);
  if (input.starts_with("\x1f\x8b")) return;

  // As the packets of a run whose checksum is right.
  RunWriter wrapped({});
  wrapped.addEncoded(input);
  scanAll(std::move(wrapped).finish());

  static const std::string whole = RunWriter({}).finish();
  if (const std::optional<Segment> last = scanAll(std::string(input) + whole)) {
    require(last->kind == Segment::Kind::kRun && last->offset == input.size() &&
                last->size == whole.size(),
            "a whole run is found after anything");
  }
}

}  // namespace
}  // namespace pathprof

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pathprof::fuzzFraming({reinterpret_cast<const char*>(data), size});
  return 0;
}
