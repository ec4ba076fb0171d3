#include "runtime/system/frame_rules.h"

#include "runtime/system/mapped_files.h"

namespace pathprof::rt {
namespace {

using Kind = Rule::Kind;

class Reader {
 public:
  explicit Reader(const uint8_t* start) : at(start) {}

  template <typename T>
  T take() {
    T value;
    __builtin_memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
  }

  uint8_t byte() { return *at++; }

  [[gnu::noinline]] int64_t number(bool is_signed = false) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64;) {
      const uint8_t next = byte();
      value |= uint64_t{next & 0x7fU} << shift;
      shift += 7;
      if ((next & 0x80) != 0) continue;
      if (is_signed && (next & 0x40) != 0 && shift < 64) value |= ~uint64_t{0} << shift;
      break;
    }
    return static_cast<int64_t>(value);
  }

  // A value in one of the encodings DW_EH_PE_*, less what it is relative to.
  uint64_t encoded(uint8_t encoding) {
    const unsigned size = encoding & 7;
    if (size == 1) return number();
    if (size == 2) return take<uint16_t>();
    return size == 3 ? take<uint32_t>() : take<uint64_t>();
  }

  const uint8_t* at;
};

// The last entry that begins at or before `address`, or null. It sets `function` to that beginning.
const uint8_t* findEntry(uintptr_t address, uintptr_t& function) {
  // Version 1, and the one set of encodings that linkers write.
  constexpr uint32_t kUsualHead = 0x3b031b01;
  struct Index {
    uint32_t head, table, count;
    struct {
      int32_t function, entry;
    } rows[1];
  };
  const uint8_t* bytes = unwindIndexAt(address);
  const auto* index = reinterpret_cast<const Index*>(bytes);
  if (index == nullptr || index->head != kUsualHead || index->count == 0) return nullptr;
  const auto* row = &index->rows[0];
  const auto offset = static_cast<intptr_t>(address - reinterpret_cast<uintptr_t>(bytes));
  for (uint32_t count = index->count; count > 1; count -= count / 2) {
    if (row[count / 2].function <= offset) row += count / 2;
  }
  function = reinterpret_cast<uintptr_t>(bytes + row->function);
  return function <= address ? bytes + row->entry : nullptr;
}

// Runs an entry's instructions up to an address, or to the end of the function that holds it.
class Interpreter {
 public:
  Interpreter(uintptr_t address, FrameRules& found) : address_(address), found_(found) {}

  bool run(const uint8_t* entry, bool to_end) {
    Reader own(entry);
    const uint8_t* own_end = endOf(own);
    const uint8_t* common_start = own.at;
    Reader common(common_start - own.take<uint32_t>());
    const uint8_t* common_end = endOf(common);
    if (own_end == nullptr || common_end == nullptr || !readCommon(common)) return false;
    own.encoded(encoding_);
    const uint64_t size = own.encoded(encoding_);
    if (address_ - found_.function >= size) return false;
    if (to_end) address_ = found_.function + size;
    if (has_extras_) skipBlock(own);
    place_ = found_.function;
    if (!follow(common, common_end)) return false;
    initial_ = found_.rules;
    return follow(own, own_end);
  }

 private:
  static constexpr unsigned kMostRemembered = 4;

  static const uint8_t* endOf(Reader& in) {
    const auto size = in.take<uint32_t>();
    return size != UINT32_MAX ? in.at + size : nullptr;
  }

  // Returns its start.
  static const uint8_t* skipBlock(Reader& in) {
    const int64_t size = in.number();
    in.at += size;
    return in.at - size;
  }

  bool readCommon(Reader& in) {
    in.take<uint32_t>();
    const uint8_t version = in.byte();
    const uint8_t* letters = in.at;
    while (in.byte() != 0) {
    }
    code_unit_ = in.number();
    data_unit_ = in.number(/*is_signed=*/true);
    return_column_ = in.number();
    set(return_column_, {Kind::kSame, 0, 0});
    has_extras_ = *letters == 'z';
    if (version > 3 || !has_extras_) return version <= 3 && *letters == 0;
    Reader extras(skipBlock(in));
    for (letters++; *letters != 0; letters++) {
      if (*letters == 'S') found_.is_signal_frame = true;
      if (*letters == 'R') encoding_ = extras.byte();
      if (*letters == 'L') extras.byte();
      if (*letters == 'P') extras.encoded(extras.byte());
    }
    return true;
  }

  bool follow(Reader& in, const uint8_t* end) {
    while (in.at < end && place_ <= address_) {
      if (!step(in)) return false;
    }
    return true;
  }

  // kFollowedCount for a register that is not followed.
  static uint8_t placeOf(uint64_t number) {
    uint8_t place = 0;
    while (place < kFollowedCount && kFollowedRegisters[place] != number) place++;
    return place;
  }

  static Rule from(uint64_t number, Kind kind, int64_t offset) {
    const uint8_t base = placeOf(number);
    return {base < kFollowedCount ? kind : Kind::kUnknown, base, static_cast<int32_t>(offset)};
  }

  // Compilers and the C library need only a register plus an offset, with or without a load.
  static Rule expression(Reader& in, bool gives_address) {
    constexpr uint8_t kFirstRegister = 0x70, kLoad = 0x06;
    Reader code(skipBlock(in));
    const uint8_t number = code.byte() - kFirstRegister;
    if (number >= 32) return {Kind::kUnknown, 0, 0};
    const int64_t offset = code.number(/*is_signed=*/true);
    const bool loads = !gives_address && code.at + 1 == in.at && code.byte() == kLoad;
    if (code.at != in.at) return {Kind::kUnknown, 0, 0};
    return from(number, loads || gives_address ? Kind::kStored : Kind::kSum, offset);
  }

  bool set(uint64_t number, Rule rule) {
    if (placeOf(number) < kFollowedCount) found_.rules.registers[placeOf(number)] = rule;
    // Where a call leaves its return address in a register, the table speaks of that register.
    if (number == return_column_ && placeOf(number) != kReturnAddress) {
      found_.rules.registers[kReturnAddress] =
          rule.kind == Kind::kSame ? from(number, Kind::kSum, 0) : rule;
    }
    return true;
  }

  bool setInFrame(uint64_t number, Kind kind, int64_t units) {
    return set(number, {kind, Rule::kFrameAddress, static_cast<int32_t>(units * data_unit_)});
  }

  bool restore(uint64_t number) {
    return placeOf(number) == kFollowedCount || set(number, initial_.registers[placeOf(number)]);
  }

  // The cases are the numbers of DW_CFA_*.
  bool step(Reader& in) {
    const uint8_t code = in.byte(), low = code & 0x3f;
    Rule& frame = found_.rules.frame_address;
    switch (code > 0x3f ? code - low : code) {
      case 0x00:  // nop
      case 0x2c:  // AARCH64_negate_ra_state and its like. A signature is taken off in any case.
      case 0x2d:
        return true;
      case 0x40:  // advance_loc, and its longer forms
        return place_ += low * code_unit_, true;
      case 0x02:
        return place_ += in.byte() * code_unit_, true;
      case 0x03:
        return place_ += in.take<uint16_t>() * code_unit_, true;
      case 0x04:
        return place_ += in.take<uint32_t>() * code_unit_, true;
      case 0x80:  // offset
        return setInFrame(low, Kind::kStored, in.number());
      case 0xc0:  // restore
        return restore(low);
      case 0x0a:  // remember_state
        if (depth_ == kMostRemembered) return false;
        return remembered_[depth_++] = found_.rules, true;
      case 0x0b:  // restore_state
        if (depth_ == 0) return false;
        return found_.rules = remembered_[--depth_], true;
      case 0x0e:  // def_cfa_offset
        return frame.offset = static_cast<int32_t>(in.number()), true;
      case 0x13:  // def_cfa_offset_sf
        return frame.offset = static_cast<int32_t>(in.number(true) * data_unit_), true;
      case 0x0f:  // def_cfa_expression
        return frame = expression(in, /*gives_address=*/false), true;
      case 0x2e:  // GNU_args_size
        return in.number(), true;
      default:
        return stepWithRegister(code, in.number(), in);
    }
  }

  bool stepWithRegister(uint8_t code, uint64_t number, Reader& in) {
    Rule& frame = found_.rules.frame_address;
    switch (code) {
      case 0x05:  // offset_extended, and its signed form
      case 0x11:
        return setInFrame(number, Kind::kStored, in.number(code == 0x11));
      case 0x06:  // restore_extended
        return restore(number);
      case 0x07:  // undefined
        return set(number, {Kind::kUndefined, 0, 0});
      case 0x08:  // same_value
        return set(number, {Kind::kSame, 0, 0});
      case 0x09:  // register
        return set(number, from(in.number(), Kind::kSum, 0));
      case 0x0c:  // def_cfa
        return frame = from(number, Kind::kSum, in.number()), true;
      case 0x12:  // def_cfa_sf
        return frame = from(number, Kind::kSum, in.number(true) * data_unit_), true;
      case 0x0d:  // def_cfa_register
        return frame = from(number, Kind::kSum, frame.offset), true;
      case 0x10:  // expression
        return set(number, expression(in, /*gives_address=*/true));
      case 0x14:  // val_offset, and its signed form
      case 0x15:
        if (number == abi::kMarkRegister) return found_.slot = in.number(), true;
        return setInFrame(number, Kind::kSum, in.number(code == 0x15));
      case 0x16:  // val_expression
        if (number == abi::kMarkRegister && in.at[0] == sizeof(abi::BodyMark)) {
          found_.mark = reinterpret_cast<const abi::BodyMark*>(in.at + 1);
        }
        return set(number, expression(in, /*gives_address=*/false));
      default:
        return false;
    }
  }

  uintptr_t address_;
  FrameRules& found_;
  uintptr_t place_ = 0;
  uint64_t return_column_ = 0;
  uint64_t code_unit_ = 1;
  int64_t data_unit_ = 1;
  uint8_t encoding_ = 0;
  bool has_extras_ = false;
  unsigned depth_ = 0;
  Rules initial_ = {};
  Rules remembered_[kMostRemembered];
};

bool interpret(uintptr_t address, FrameRules& found, bool to_end) {
  clearBytes(&found, sizeof found);
  found.rules.frame_address.kind = Kind::kUnknown;
  found.rules.registers[kStackPointer] = {Kind::kSum, Rule::kFrameAddress, 0};
  const uint8_t* entry = findEntry(address, found.function);
  return entry != nullptr && Interpreter(address, found).run(entry, to_end);
}

}  // namespace

bool findFrameRules(uintptr_t address, FrameRules& found) {
  return interpret(address, found, /*to_end=*/false);
}

// The mark comes after the prologue.
bool hasBodyMark(uintptr_t function) {
  FrameRules found;
  return interpret(function, found, /*to_end=*/true) && found.mark != nullptr;
}

}  // namespace pathprof::rt
