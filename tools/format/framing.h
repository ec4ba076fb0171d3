// Cuts a stream of bytes into whole runs and the damage between them.
//
// A run is whole if its packets follow one another from the magic to a trailer whose checksum
// agrees. Otherwise everything up to the next magic is damage. That magic is sought from just after
// the run's own, since a torn packet's length can reach far into the runs that follow:
//
//   magic header module[claims 900 bytes, has 20] magic header ... trailer
//   '------------------ damage -----------------' '-------- run --------'
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/format/byte_stream.h"
#include "tools/format/wire.h"

namespace pathprof {

inline constexpr uint32_t kMajorVersion = 1;
inline constexpr uint32_t kMinorVersion = 1;
inline constexpr std::string_view kMagicPacket = "\x0a\x0a\x0a\x08PATHPROF";

// A field of a Packet, which ordinarily has just one. An empty Packet has the type 0.
struct RawPacket {
  uint64_t offset = 0;
  uint64_t size = 0;
  WireField field;
  bool beside_packets = false;  // It is a field of Profile itself, which only a newer writer has.

  uint32_t type() const { return field.number; }
  bool known() const;
};

struct Segment {
  enum class Kind {
    kRun,
    kPacketBetweenRuns,  // A well-formed packet of an unknown type, after a whole run.
    kDamage,
  };

  Kind kind = Kind::kRun;
  uint64_t offset = 0;
  uint64_t size = 0;
  std::vector<RawPacket> packets;  // None for damage.

  // For damage:
  std::string problem;  // Such as "a run that is cut short".
  bool was_run = false;
  std::string header;  // The run's Header if that much remains, which no checksum vouches for.
};

class RunScanner {
 public:
  explicit RunScanner(ByteStream& stream);

  // The next segment, whose packets are valid until the next call, or nothing at the end. It fails
  // on a foreign file, on an error of the system, and past a limit.
  absl::StatusOr<std::optional<Segment>> next();

 private:
  struct Walk {
    uint64_t size = 0;
    const char* problem = nullptr;
  };

  std::string_view peek(uint64_t from, uint64_t size);
  void consume(uint64_t size);
  absl::StatusOr<Walk> walkRun();
  std::optional<Segment> takePacketBetweenRuns();
  absl::StatusOr<Segment> takeRun();
  absl::StatusOr<Segment> skipDamage(Segment damage);
  absl::StatusOr<std::optional<Segment>> finish();

  ByteStream& stream_;
  std::string buffer_;
  size_t start_ = 0;     // Where in the buffer the next segment begins,
  uint64_t offset_ = 0;  // and where in the input.
  bool after_whole_run_ = false;
  bool finished_ = false;
  uint64_t damaged_places_ = 0;
  uint64_t wasted_work_ = 0;  // Bytes checksummed and packets walked for runs that were not whole.
};

}  // namespace pathprof
