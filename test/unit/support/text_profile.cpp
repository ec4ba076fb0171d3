// Parses the sections of a text profile, and frames them as runs.
#include "test/unit/support/text_profile.h"

#include <zstd.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/text_format.h>

#include "tools/format/run_writer.h"
#include "tools/load/load.h"

namespace pathprof {
namespace {

using proto::Packet;

[[noreturn]] void fail(const std::string& message) {
  std::cerr << "text profile: " << message << '\n';
  std::abort();
}

template <typename Message>
Message parse(const std::string& text, Message message = {}) {
  if (!google::protobuf::TextFormat::MergeFromString(text, &message)) fail("cannot parse " + text);
  return message;
}

struct Section {
  std::vector<std::string> title;
  std::string body;
};

std::vector<Section> splitSections(const std::string& text) {
  std::vector<Section> sections;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::vector<std::string> words = absl::StrSplit(line, ' ', absl::SkipWhitespace());
    if (words.size() >= 2 && words[0] == "---") {
      sections.push_back({{words.begin() + 1, words.end()}, ""});
    } else if (!sections.empty()) {
      sections.back().body.append(line.begin(), line.end()).append("\n");
    }
  }
  return sections;
}

class ProfileMaker {
 public:
  void add(const Section& section) {
    const std::string& kind = section.title[0];
    if (kind == "run" || !run_) {
      beginRun(kind == "run" ? section.body : "");
      if (section.title.back() != "bare") run_->add(Packet::kSchemaFieldNumber, ownSchema());
    }
    if (kind == "module") {
      proto::Module module;
      module.set_id(std::stoull(section.title.at(1), nullptr, 0));
      module.set_description(
          packDescription(parse<proto::Description>(section.body).SerializeAsString()));
      run_->add(Packet::kModuleFieldNumber, module);
    } else if (kind == "ending") {
      ending_ = parse<proto::Ending>(section.body);
    } else if (kind == "raw") {
      run_->add(std::stoul(section.title.at(1)),
                absl::HexStringToBytes(absl::StrReplaceAll(section.body, {{" ", ""}, {"\n", ""}})));
    } else if (kind != "run") {
      const auto* field = Packet::descriptor()->FindFieldByName(kind);
      if (field == nullptr) fail("no section is called " + kind);
      const auto packet = parse<Packet>(kind + " {\n" + section.body + "}");
      run_->add(field->number(), Packet::GetReflection()->GetMessage(packet, field));
    }
  }

  std::string finish() {
    endRun();
    return bytes_;
  }

 private:
  void beginRun(const std::string& text) {
    constexpr uint64_t kSecond = 1'000'000'000;
    constexpr uint64_t kFirstStart = 1'700'000'000 * kSecond;
    endRun();
    ++runs_;
    proto::Header header;
    header.set_program("/bin/app");
    header.set_process_id(runs_);
    header.set_start_unix_ns(kFirstStart + runs_ * kSecond);
    run_.emplace(parse(text, header));
    ending_ = parse<proto::Ending>("kind: EXIT");
  }

  void endRun() {
    if (!run_) return;
    run_->add(Packet::kEndingFieldNumber, ending_);
    bytes_ += std::move(*run_).finish();
    run_.reset();
  }

  std::string bytes_;
  uint64_t runs_ = 0;
  std::optional<RunWriter> run_;
  proto::Ending ending_;
};

}  // namespace

std::string packDescription(std::string_view description) {
  std::string packed(ZSTD_compressBound(description.size()), '\0');
  packed.resize(
      ZSTD_compress(packed.data(), packed.size(), description.data(), description.size(), 1));
  return packed;
}

std::string profileFromText(const std::string& text) {
  ProfileMaker maker;
  for (const Section& section : splitSections(text)) maker.add(section);
  return maker.finish();
}

Recording recordingFromText(const std::string& text) {
  absl::StatusOr<Recording> recording =
      loadRecording({{.path = "test.profpb", .bytes = profileFromText(text)}});
  if (!recording.ok()) fail(recording.status().ToString());
  for (const Notice& notice : recording->notices) {
    if (notice.kind == Notice::Kind::kDamage) fail(notice.text);
  }
  return *std::move(recording);
}

}  // namespace pathprof
