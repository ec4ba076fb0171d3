// Encodes the executable and the shared libraries as SharedObject packets. See run_encoder.h.
#pragma once

#include <stdint.h>

#include "runtime/encode/encoding.h"

namespace pathprof::rt {

// Has the run list the function that `record` calls, if that is a library's frame.
template <typename Memory, typename Pages>
void wantCallee(const Encoding<Memory, Pages>& to, const abi::Record& record) {
  uint64_t key = 0;
  if (record.kind == RecordKind::kLibrary) {
    const uintptr_t shape = reinterpret_cast<uintptr_t>(record.code) + sizeof(Code) +
                            record.slot * sizeof(abi::SlotShape);
    const auto* usable = to.memory.at(reinterpret_cast<abi::SlotShape*>(shape));
    if (usable != nullptr) key = load(usable->symbol);
  } else if (record.kind == RecordKind::kLibraryTarget) {
    const RareFields* rare = to.memory.at(load(record.rare));
    const Bytes name = rare != nullptr ? rare->target : Bytes{};
    const char* letters = to.memory.at(static_cast<const char*>(name.data), name.size);
    if (letters != nullptr) key = abi::symbolHash(letters, name.size);
  }
  Resident* at = key != 0 ? to.memory.at(load(to.process.placed_functions)) : nullptr;
  for (uint64_t way = wayTo(key); at != nullptr && at->key != key; way <<= 1) {
    at = to.memory.at(load(at->children[way >> 63]));
  }
  if (at != nullptr) at->is_wanted = 1;
}

template <typename Memory, typename Pages>
void encodeFiles(const Encoding<Memory, Pages>& to) {
  using Fields = schema::SharedObject;
  to.each(to.process.files, [&](LoadedFile& file) {
    const bool is_executable = file.name.size == 0;
    const size_t start = to.wire.size();
    bool is_wanted = is_executable;
    to.packet(schema::Packet::kSharedObject, [&] {
      Bytes name = is_executable ? to.process.program : file.name;
      const char* letters = to.memory.at(static_cast<const char*>(name.data), name.size);
      size_t folder = letters != nullptr ? name.size : 0;
      while (folder > 0 && letters[folder - 1] != '/') folder--;
      if (letters != nullptr) to.wire.bytes(Fields::kName, letters + folder, name.size - folder);
      to.wire.number(Fields::kExecutable, is_executable);
      to.each(file.units, [&](const Resident& unit) {
        if (to.isListed(unit.key)) to.wire.fixed(Fields::kModules, unit.key), is_wanted = true;
      });
      to.each(file.functions, [&](Resident& function) {
        if (function.is_wanted == 0) return;
        to.bytes(Fields::kFunctions, function.name);
        function.is_wanted = 0, is_wanted = true;
      });
    });
    if (!is_wanted) to.wire.shortenTo(start);
  });
}

}  // namespace pathprof::rt
