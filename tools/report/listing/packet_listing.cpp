// pathprof-show --packets: a line for each packet, with unknown ones spelt out. It is written as
// the file is read, so that it shows what came before a run that is refused.
#include <optional>
#include <ostream>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>

#include "tools/base/text.h"
#include "tools/format/ending.h"
#include "tools/format/schema.h"
#include "tools/format/whole_run.h"
#include "tools/load/source_adder.h"
#include "tools/report/listing/listings.h"
#include "tools/sum/totals.h"

namespace pathprof {
namespace {

using Json = nlohmann::ordered_json;

std::string summarize(const proto::Header& header) {
  if (header.program().empty()) return describeWriter(header);
  return absl::StrFormat("%s, %s, pid %d, write %d", describeWriter(header), header.program(),
                         header.pid(), header.sequence() + 1);
}

std::string summarize(const proto::Module& module) { return absl::StrFormat("%016x", module.id()); }

std::string summarize(const proto::EarlierModules& modules) {
  return absl::StrFormat("whose ids sum to %016x", modules.sum_of_ids());
}

std::string summarize(const proto::Counts& counts) {
  return absl::StrFormat("module %016x: %s, %d keyed", counts.module(),
                         counted(counts.values_size(), "counter"), counts.keyed_size());
}

std::string summarize(const proto::Ending& ending) {
  return describeEnding(ending.kind(), ending.code());
}

std::string summarize(const proto::Trailer& trailer) {
  return absl::StrFormat("crc32 %08x", trailer.crc32());
}

std::string summarize(const proto::Note& note) { return note.text(); }

std::string summarize(const proto::Part& part) {
  return absl::StrCat(part.program(), ": ", counted(part.runs(), "run"), ", ",
                      counted(part.modules_size(), "module"));
}

std::string summarize(const proto::SharedObject& object) {
  return absl::StrCat(
      object.name(), ": ",
      object.executable() ? "the executable" : counted(object.modules_size(), "module"), ", ",
      counted(object.functions_size(), "function"));
}

std::string summarize(const proto::ClockGlob& glob) {
  return absl::StrCat(glob.glob(), glob.matched() ? ": matched" : ": matched nothing");
}

std::string summarize(const proto::Latency& latency) {
  uint64_t calls = 0;
  for (const uint64_t count : latency.calls()) addTo(calls, count);
  return absl::StrFormat("module %016x, body %d, slot %d: %s, %d kept whole", latency.module(),
                         latency.body(), latency.slot(), counted(calls, "call"),
                         latency.slowest_size());
}

std::string summarize(const proto::Trace& trace) {
  return absl::StrFormat("%s, tid %d: %s, %s overwritten", trace.thread_name(), trace.tid(),
                         counted(trace.kinds_size(), "event"), withCommas(trace.dropped()));
}

std::string summarize(const proto::LockWaits& waits) {
  uint64_t count = 0;
  for (const proto::LockWaits::Wait& wait : waits.waits()) addTo(count, wait.waits());
  return absl::StrFormat("%s, tid %d: %s", waits.thread_name(), waits.tid(),
                         counted(count, "wait"));
}

template <typename Message>
std::string summarizeAs(const RawPacket& packet) {
  Message message;
  return parsePacket(packet, message).ok() ? summarize(message) : "malformed";
}

// The limit on frames has not been checked yet, so they are not parsed.
template <typename Message>
std::string summarizeWithoutFrames(const RawPacket& packet) {
  const std::optional<std::string> rest =
      withoutField(packet.field.payload, Message::kFramesFieldNumber, [](std::string_view) {});
  Message message;
  return rest && message.ParseFromString(*rest) ? summarize(message) : "malformed";
}

// A thread can be too large to parse, and the limits have not been checked yet. So its fields are
// only scanned.
std::string summarizeThread(std::string_view thread) {
  std::string name;
  uint64_t contexts = 0;
  while (const std::optional<WireField> field = takeField(thread)) {
    if (field->number == proto::Thread::kNameFieldNumber) name = field->payload;
    if (field->number == proto::Thread::kContextsFieldNumber) ++contexts;
  }
  return absl::StrCat(name, name.empty() ? "" : ": ", counted(contexts, "context"));
}

std::string summarizeKnown(const RawPacket& packet) {
  switch (packet.type()) {
    case proto::Packet::kHeaderFieldNumber:
      return summarizeAs<proto::Header>(packet);
    case proto::Packet::kModuleFieldNumber:
      return summarizeAs<proto::Module>(packet);
    case proto::Packet::kEarlierModulesFieldNumber:
      return summarizeAs<proto::EarlierModules>(packet);
    case proto::Packet::kCountsFieldNumber:
      return summarizeAs<proto::Counts>(packet);
    case proto::Packet::kThreadFieldNumber:
      return summarizeThread(packet.field.payload);
    case proto::Packet::kEndingFieldNumber:
      return summarizeAs<proto::Ending>(packet);
    case proto::Packet::kTrailerFieldNumber:
      return summarizeAs<proto::Trailer>(packet);
    case proto::Packet::kNoteFieldNumber:
      return summarizeAs<proto::Note>(packet);
    case proto::Packet::kPartFieldNumber:
      return summarizeAs<proto::Part>(packet);
    case proto::Packet::kSharedObjectFieldNumber:
      return summarizeAs<proto::SharedObject>(packet);
    case proto::Packet::kClockGlobFieldNumber:
      return summarizeAs<proto::ClockGlob>(packet);
    case proto::Packet::kLatencyFieldNumber:
      return summarizeWithoutFrames<proto::Latency>(packet);
    case proto::Packet::kTraceFieldNumber:
      return summarizeWithoutFrames<proto::Trace>(packet);
    case proto::Packet::kLockWaitsFieldNumber:
      return summarizeWithoutFrames<proto::LockWaits>(packet);
    default:
      return "";
  }
}

struct Line {
  uint64_t offset = 0;
  uint64_t size = 0;
  std::optional<uint32_t> type;  // None for damage.
  std::string name;
  bool known = false;
  std::string text;  // For an unknown packet, its fields.
};

class PacketLister {
 public:
  PacketLister(ListingFormat format, std::ostream& out) : format_(format), out_(out) {}

  void list(const Origin& origin, const Segment& segment) {
    if (format_ == ListingFormat::kText && origin.file != file_) {
      out_ << (file_.empty() ? "" : "\n") << origin.file << "\n    offset     bytes  type\n";
    }
    file_ = origin.file;
    if (segment.kind == Segment::Kind::kDamage) {
      write({segment.offset, segment.size, std::nullopt, "damage", false, segment.problem});
    }
    for (const RawPacket& packet : segment.packets) write(describe(origin, packet));
  }

  void finish() {
    if (format_ == ListingFormat::kJson)
      out_ << Json{{"packets", std::move(lines_)}}.dump(2) << '\n';
  }

 private:
  Line describe(const Origin& origin, const RawPacket& packet) {
    const int type = static_cast<int>(packet.type());
    Line line{packet.offset, packet.size, packet.type(), "", packet.known(), ""};
    if (line.known) {
      line.name = containerOf(packet).FindFieldByNumber(type)->name();
      line.text = printable(summarizeKnown(packet));
      return line;
    }
    if (!schema_ || origin.schema != schema_bytes_) {
      schema_bytes_ = origin.schema;
      schema_.emplace(schema_bytes_);
    }
    line.name = schema_->fieldName(containerOf(packet).full_name(), type);
    line.text = toUtf8(schema_->print(packet));
    return line;
  }

  void write(const Line& line) {
    if (format_ == ListingFormat::kJson) {
      lines_.push_back({{"file", file_},
                        {"offset", line.offset},
                        {"size", line.size},
                        {"type", line.type ? Json(*line.type) : Json()},
                        {"name", line.name.empty() ? Json() : Json(line.name)},
                        {"known", line.known},
                        {"text", line.text}});
      return;
    }
    out_ << absl::StrFormat("%10d %9d  %4s ", line.offset, line.size,
                            line.type ? absl::StrCat(*line.type) : "-");
    if (line.known || !line.type) {
      out_ << (line.text.empty() ? line.name : absl::StrFormat("%-8s %s", line.name, line.text))
           << '\n';
      return;
    }
    out_ << line.name << (line.name.empty() ? "" : " ") << "(unknown)\n";
    constexpr size_t kIndent = 29;
    for (const absl::string_view text : absl::StrSplit(line.text, '\n', absl::SkipEmpty())) {
      out_ << std::string(kIndent, ' ') << printable(std::string(text)) << '\n';
    }
  }

  ListingFormat format_;
  std::ostream& out_;
  std::string file_;
  Json lines_ = Json::array();
  std::string schema_bytes_;
  std::optional<CarriedSchema> schema_;
};

}  // namespace

absl::StatusOr<std::vector<Notice>> listPackets(const std::vector<Input>& inputs,
                                                const ReadOptions& options, ListingFormat format,
                                                std::ostream& out) {
  PacketLister lister(format, out);
  ModuleCache modules;
  SourceAdder adder(modules);
  adder.on_segment = [&](const Origin& origin, const Segment& segment) {
    lister.list(origin, segment);
  };

  Totals totals;
  Findings findings;
  if (absl::Status status = adder.addAll(inputs, options.strict, totals, findings); !status.ok()) {
    return status;
  }
  lister.finish();
  return findings.notices();
}

}  // namespace pathprof
