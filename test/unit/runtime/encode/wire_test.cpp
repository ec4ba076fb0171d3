// The runtime's encoder, held against libprotobuf and zlib.
#include "runtime/encode/wire.h"

#include <zlib.h>

#include <random>
#include <string>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/unknown_field_set.h>
#include <gtest/gtest.h>

#include "runtime/encode/heap_pages.h"

namespace pathprof::rt {
namespace {

// Gives out no more than a gigabyte at once.
struct LimitedPages : HeapPages {
  static char* map(size_t size) { return size >> 30 == 0 ? HeapPages::map(size) : nullptr; }
};

using Wire = rt::Wire<LimitedPages>;

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;
using Dice = std::mt19937_64;

std::string bytesOf(const Wire& wire) { return {wire.data(), wire.data() + wire.size()}; }

std::string bytesOf(const UnknownFieldSet& fields) {
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

std::string randomBytes(Dice& dice, size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(dice());
  return bytes;
}

// Writes the same fields both ways. Those with even numbers are messages.
void fill(Dice& dice, int depth, Wire& wire, UnknownFieldSet& fields) {
  for (uint64_t left = dice() % 8; left > 0; left--) {
    const int field = static_cast<int>((dice() >> (36 + dice() % 28)) | 1);
    const uint64_t value = dice() >> dice() % 64 | 1;
    const uint64_t kind = dice() % (depth > 0 ? 6 : 4);
    if (kind == 0) {
      wire.number(field, value);
      fields.AddVarint(field, value);
    } else if (kind == 1) {
      wire.fixed(field, value);
      fields.AddFixed64(field, value);
    } else if (kind == 2) {
      wire.fixed(field, static_cast<uint32_t>(value));
      fields.AddFixed32(field, value);
    } else if (kind == 3) {
      const std::string bytes = randomBytes(dice, dice() % 150);
      wire.bytes(field, bytes.data(), bytes.size());
      fields.AddLengthDelimited(field, bytes);
    } else {
      UnknownFieldSet inner;
      wire.nest(field + 1, [&] { fill(dice, depth - 1, wire, inner); });
      fields.AddLengthDelimited(field + 1, bytesOf(inner));
    }
  }
}

// What libprotobuf writes for what it reads. That differs where a length was padded.
std::string rewritten(const std::string& bytes) {
  UnknownFieldSet fields;
  EXPECT_TRUE(fields.ParseFromString(bytes));
  for (int i = 0; i < fields.field_count(); i++) {
    UnknownField& field = *fields.mutable_field(i);
    if (field.number() % 2 == 0) field.set_length_delimited(rewritten(field.length_delimited()));
  }
  return bytesOf(fields);
}

TEST(Wire, RandomMessagesAreThoseOfLibprotobuf) {
  for (uint64_t seed = 0; seed < 500; seed++) {
    Dice dice(seed);
    Wire wire;
    UnknownFieldSet fields;
    fill(dice, 3, wire, fields);
    ASSERT_EQ(rewritten(bytesOf(wire)), bytesOf(fields)) << seed;
  }
}

TEST(Wire, NestsContentsOfEverySizeAcrossGrowth) {
  for (const size_t size : {0, 124, 125, 126, 127, 128, 16383, 16384, 262144, 2100000}) {
    const std::string contents(size, 'x');
    Wire wire;
    wire.nest(2, [&] { wire.bytes(1, contents.data(), size); });
    wire.number(3, 7);
    UnknownFieldSet inner, outer;
    inner.AddLengthDelimited(1, contents);
    outer.AddLengthDelimited(2, bytesOf(inner));
    outer.AddVarint(3, 7);
    EXPECT_TRUE(rewritten(bytesOf(wire)) == bytesOf(outer)) << size;
  }
}

TEST(Wire, PackedElementsKeepZerosAndEveryWidth) {
  Wire wire;
  std::string expected;
  for (unsigned bits = 0; bits < 64; bits++) {
    for (const uint64_t value : {(uint64_t{1} << bits) - 1, uint64_t{1} << bits, ~uint64_t{0}}) {
      uint8_t bytes[10];
      wire.element(value);
      expected.append(bytes,
                      google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(value, bytes));
    }
  }
  EXPECT_EQ(bytesOf(wire), expected);
}

TEST(Wire, LeavesOutFieldsThatAreZero) {
  Wire wire;
  wire.number(1, 0);
  wire.fixed(2, uint64_t{0});
  EXPECT_EQ(wire.size(), 0);
}

TEST(Wire, ChecksumIsThatOfZlib) {
  for (size_t size = 0; size < 100; size++) {
    Dice dice(size);
    const std::string contents = randomBytes(dice, size < 99 ? size : 300000);
    Wire wire;
    wire.bytes(1, contents.data(), contents.size());
    const std::string before = bytesOf(wire);
    ASSERT_EQ(wire.crc32(), crc32(0, reinterpret_cast<const Bytef*>(before.data()), before.size()));
    ASSERT_TRUE(bytesOf(wire) == before);
  }
}

TEST(Wire, RunningOutOfMemoryIsRemembered) {
  Wire wire;
  wire.nest(2, [&] { wire.bytes(1, "", size_t{1} << 60); });
  wire.number(3, 7);
  EXPECT_TRUE(wire.failed());
}

}  // namespace
}  // namespace pathprof::rt
