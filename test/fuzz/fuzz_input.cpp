// A fuzzer's input is a profile whose checksums may be wrong and whose descriptions may be
// unpacked, so any real profile is a seed.
#include "test/fuzz/fuzz_input.h"

#include <zstd.h>

#include <array>
#include <random>

#include <google/protobuf/unknown_field_set.h>

#include "proto/module.pb.h"
#include "proto/profile.pb.h"
#include "tools/format/framing.h"
#include "tools/format/run_writer.h"

namespace pathprof {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

constexpr uint64_t kMaxUnpackedBytes = ZSTD_BLOCKSIZE_MAX;
constexpr uint32_t kMaxFuzzedCounters = 1 << 16;

// Leaves `bytes` as they are unless they are a zstd frame.
void unpack(std::string& bytes) {
  const uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > kMaxUnpackedBytes) return;
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), size, bytes.data(), bytes.size()) == size) bytes = plain;
}

// A frame with one stored block. To compress would take longer than all that is being fuzzed.
std::string asZstdFrame(const std::string& bytes) {
  std::string frame = "\x28\xb5\x2f\xfd\xa0";  // The magic, and "one segment, with a 4-byte size".
  const auto append = [&](uint64_t number, int size) {
    for (int i = 0; i < size; ++i) frame += static_cast<char>(number >> 8 * i);
  };
  append(bytes.size(), 4);
  append(bytes.size() << 3 | 1, 3);  // The last block.
  return frame + bytes;
}

class Mutator {
 public:
  Mutator(uint32_t seed, const std::function<void(std::string&)>& mutate_bytes)
      : random_(seed), mutate_bytes_(mutate_bytes) {}

  void mutate(std::string& bytes) {
    unpack(bytes);
    UnknownFieldSet fields;
    if (oneIn(40) || !fields.ParseFromString(bytes)) return mutate_bytes_(bytes);
    if (fields.empty() || oneIn(16)) {
      fields.AddVarint(static_cast<int>(1 + random_() % 18), changed(0));
    } else {
      mutateField(fields, pick(fields));
    }
    fields.SerializeToString(&bytes);
  }

 private:
  bool oneIn(uint32_t odds) { return random_() % odds == 0; }

  // Of two fields the larger, so that the mutations go where the data is.
  int pick(const UnknownFieldSet& fields) {
    const auto size = [&](int index) {
      const UnknownField& field = fields.field(index);
      return field.type() == UnknownField::TYPE_LENGTH_DELIMITED ? field.length_delimited().size()
                                                                 : 0;
    };
    const int a = static_cast<int>(random_() % fields.field_count());
    const int b = static_cast<int>(random_() % fields.field_count());
    return size(a) > size(b) ? a : b;
  }

  uint64_t changed(uint64_t value) {
    const uint64_t power = uint64_t{1} << random_() % 64;
    const std::array<uint64_t, 8> choices = {value + 1, value - 1,  random_() % 4, random_() % 64,
                                             power,     UINT32_MAX, UINT64_MAX,    value ^ power};
    return choices[random_() % choices.size()];
  }

  void mutateField(UnknownFieldSet& fields, int index) {
    UnknownField& field = *fields.mutable_field(index);
    if (oneIn(16)) {
      fields.DeleteSubrange(index, 1);
    } else if (oneIn(16)) {
      UnknownFieldSet copy;
      copy.AddField(field);
      fields.MergeFrom(copy);
    } else if (field.type() == UnknownField::TYPE_VARINT) {
      field.set_varint(changed(field.varint()));
    } else if (field.type() == UnknownField::TYPE_FIXED64) {
      field.set_fixed64(changed(field.fixed64()));
    } else if (field.type() == UnknownField::TYPE_LENGTH_DELIMITED) {
      mutate(*field.mutable_length_delimited());
    }
  }

  std::minstd_rand random_;
  const std::function<void(std::string&)>& mutate_bytes_;
};

}  // namespace

std::optional<std::string> repairProfile(std::string_view input) {
  std::string profile;
  std::optional<RunWriter> run;
  while (const std::optional<WireField> field = takeField(input)) {
    proto::Packet packet;
    const bool parsed =
        packet.ParseFromArray(field->payload.data(), static_cast<int>(field->payload.size()));
    if (parsed && (packet.has_magic() || packet.has_trailer())) continue;
    if (parsed && packet.has_header()) {
      if (run) profile += std::move(*run).finish();
      run.emplace(packet.header());
      continue;
    }
    if (!run) run.emplace(proto::Header());
    if (!packet.has_module()) {
      run->addEncoded(field->bytes);
      continue;
    }
    std::string& bytes = *packet.mutable_module()->mutable_description();
    unpack(bytes);
    proto::Description description;
    if (description.ParseFromString(bytes) && description.counters() > kMaxFuzzedCounters)
      return {};
    bytes = asZstdFrame(bytes);
    run->add(proto::Packet::kModuleFieldNumber, packet.module());
  }
  return run ? profile + std::move(*run).finish() : profile;
}

std::string mutateProfile(std::string_view input, uint32_t seed,
                          const std::function<void(std::string&)>& mutate_bytes) {
  std::string bytes(input);
  Mutator(seed, mutate_bytes).mutate(bytes);
  return bytes;
}

}  // namespace pathprof
