// Gathers what the user must be told while files are read, and words it. Each unknown thing is
// reported once, however many files have it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

#include "proto/profile.pb.h"
#include "tools/format/framing.h"
#include "tools/format/notice.h"
#include "tools/format/unknown_items.h"

namespace pathprof {

// Where something was found, and what wrote it.
struct Origin {
  std::string_view file;  // Fit to print.
  const proto::Header* header = nullptr;
  std::string_view schema;
};

class Findings {
 public:
  void addUnknownPacket(const Origin& origin, const RawPacket& packet);
  void addUnknownItems(const Origin& origin, uint64_t offset, const UnknownItems& unknowns);
  void add(Notice::Kind kind, std::string text);

  // Takes in what was found in later files.
  void absorb(Findings later);

  bool empty() const { return unknown_.empty() && others_.empty(); }
  bool any(Notice::Kind kind) const;
  bool anyUnknownField() const;

  // A long series of one kind is cut short, with a count of the rest.
  std::vector<Notice> notices() const;

  // What --strict makes of it: an error if anything is unknown or damaged.
  absl::Status strictStatus() const;

 private:
  struct Sighting {
    uint64_t count = 0;
    uint64_t bytes = 0;
    std::string name;
    std::string file;  // Of the first, as are the offset and the writer.
    uint64_t offset = 0;
    std::string writer;
  };

  Sighting& sighting(const UnknownItem& item, const Origin& origin, uint64_t offset);
  static std::string describe(const UnknownItem& item, const Sighting& seen);

  std::map<UnknownItem, Sighting> unknown_;
  std::vector<Notice> others_;
};

// "pathprof 1.2.0 (format 1.1)".
std::string describeWriter(const proto::Header& header);
std::string describeReader();

}  // namespace pathprof
