#include "tools/format/context_parser.h"

#include <array>

#include <google/protobuf/io/coded_stream.h>

#include "tools/format/wire.h"

namespace pathprof {
namespace {

using proto::Context;

constexpr uint64_t tagOf(uint64_t number, WireType type = WireType::kVarint) {
  return number << 3 | static_cast<uint64_t>(type);
}

// By tag. It covers the field numbers below 32.
using FigureTable = std::array<uint64_t ContextFigures::*, tagOf(32)>;

FigureTable makeFigureTable() {
  FigureTable table = {};
#define PATHPROF_ENTER(name, Rule) \
  table.at(tagOf(Context::descriptor()->FindFieldByName(#name)->number())) = &ContextFigures::name;
  PATHPROF_CONTEXT_FIGURES(PATHPROF_ENTER)
#undef PATHPROF_ENTER
  return table;
}

bool setUsualField(uint64_t tag, uint64_t value, ParsedContext& context) {
  switch (tag) {
    case tagOf(Context::kParentFieldNumber):
      return context.parent = static_cast<uint32_t>(value), true;
    case tagOf(Context::kBodyFieldNumber):
      return context.body = static_cast<uint32_t>(value), true;
    case tagOf(Context::kSlotFieldNumber):
      return context.slot = static_cast<uint32_t>(value), true;
    case tagOf(Context::kSiteFieldNumber):
      return context.site = static_cast<uint32_t>(value), true;
    case tagOf(Context::kKindFieldNumber):
      return context.kind = static_cast<Context::Kind>(static_cast<int>(value)), true;
    case tagOf(Context::kRecursiveFieldNumber):
      return context.recursive = value != 0, true;
    default:
      return false;
  }
}

bool parseUsualContext(std::string_view bytes, ParsedContext& context) {
  static const FigureTable figures = makeFigureTable();
  for (uint64_t tag = 0, value = 0; !bytes.empty();) {
    const size_t size = bytes.size();
    if (!takeVarint(bytes, tag) || size - bytes.size() > 2) return false;
    if (tag == tagOf(Context::kModuleFieldNumber, WireType::kFixed64)) {
      if (bytes.size() < sizeof context.module) return false;
      google::protobuf::io::CodedInputStream::ReadLittleEndian64FromArray(
          reinterpret_cast<const uint8_t*>(bytes.data()), &context.module);
      bytes.remove_prefix(sizeof context.module);
      continue;
    }
    if (!takeVarint(bytes, value)) return false;
    if (tag < figures.size() && figures[tag] != nullptr) {
      context.*figures[tag] = value;
    } else if (!setUsualField(tag, value, context)) {
      return false;
    }
  }
  context.leaky = context.leaky != 0 ? 1 : 0;
  return true;
}

}  // namespace

bool parseContext(std::string_view bytes, ParsedContext& context, google::protobuf::Arena& arena,
                  UnknownItems& unknowns) {
  if (parseUsualContext(bytes, context)) return true;
  Context& message = *google::protobuf::Arena::CreateMessage<Context>(&arena);
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
  unknowns.checkFields(message);
  context.readFrom(message);
  context.module = message.module();
  context.parent = message.parent();
  context.body = message.body();
  context.slot = message.slot();
  context.site = message.site();
  context.kind = message.kind();
  context.recursive = message.recursive();
  context.target = message.target();
  return true;
}

}  // namespace pathprof
