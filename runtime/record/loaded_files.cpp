#include "runtime/record/loaded_files.h"

#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/dynamic_symbols.h"

namespace pathprof::rt {
namespace {

// The executable's path is empty.
LoadedFile* fileWithPath(const char* path) {
  LoadedFile* made = nullptr;
  LoadedFile* file = findOrAdd(process->files_by_path, abi::symbolHash(path, length(path)), [&] {
    made = allocate<LoadedFile>(process->arena);
    if (made != nullptr && *path != '\0') made->name = keep(baseName(path), length(baseName(path)));
    return made;
  });
  if (file != nullptr && file == made) push(process->files, file);
  return file;
}

// The first file to claim a key keeps it.
void place(Resident*& placed, uint64_t key, Resident*& list, const char* name, size_t size) {
  Resident* made = nullptr;
  const Resident* found = findOrAdd(placed, key, [&] {
    made = allocate<Resident>(process->arena);
    if (made != nullptr) made->name = keep(name, size);
    return made;
  });
  if (found != nullptr && found == made) push(list, made);
}

void placeFunction(const char* path, const char* name, size_t size) {
  if (LoadedFile* file = fileWithPath(path)) {
    place(process->placed_functions, abi::symbolHash(name, size), file->functions, name, size);
  }
}

}  // namespace

void placeUnit(const abi::Unit& unit) {
  const auto address = reinterpret_cast<uintptr_t>(&unit);
  const char* path = pathOfFileAt(address);
  LoadedFile* file = fileWithPath("") != nullptr ? fileWithPath(path) : nullptr;
  if (file == nullptr) return;
  if (*path != '\0') place(process->placed_units, unit.id, file->units, "", 0);
  const bool has_frames = unit.directory != nullptr || unit.is_light != 0;
  if (!has_frames || exchange(file->has_listed_imports, 1) != 0) return;
  eachImportOfFileAt(
      address, [](const char* name, const char* from) { placeFunction(from, name, length(name)); });
}

void placeTarget(uintptr_t address, Bytes name) {
  if (name.size == 0) return;
  placeFunction(pathOfFileAt(address), static_cast<const char*>(name.data), name.size);
}

}  // namespace pathprof::rt
