#include "runtime/memory/arena.h"

#include "runtime/base/lock_free.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr size_t kLargestChunk = size_t{4} << 20;
constexpr size_t kChunkHead = roundUp(sizeof(Chunk), kCacheLine);

Chunk* mapChunk(size_t size, size_t used) {
  auto* chunk = reinterpret_cast<Chunk*>(mapMemory(size));
  if (chunk != nullptr) *chunk = {kChunkMagic, kLayoutVersion, chunk, size, process, nullptr, used};
  return chunk;
}

}  // namespace

Process* allocateProcess() {
  Chunk* chunk = mapChunk(kFirstChunk, kChunkHead + roundUp(sizeof(Process), kCacheLine));
  if (chunk == nullptr) return nullptr;
  chunk->process = reinterpret_cast<Process*>(reinterpret_cast<char*>(chunk) + kChunkHead);
  chunk->process->chunks = chunk->process->arena.current = chunk;
  chunk->process->generation = 1;
  return chunk->process;
}

void* allocate(Arena& arena, size_t size) {
  size = roundUp(size, 8);
  Chunk* chunk = load(arena.current);
  if (chunk != nullptr && load(chunk->used) + size <= chunk->size) {
    const size_t start = fetchAdd(chunk->used, size);
    if (start + size <= chunk->size) return reinterpret_cast<char*>(chunk) + start;
  }

  const size_t doubled = chunk == nullptr ? kFirstChunk : 2 * chunk->size;
  const size_t usual = doubled < kLargestChunk ? doubled : kLargestChunk;
  static_assert(kSmallestPage % kChunkUnit == 0);
  const size_t needed = roundUp(kChunkHead + size, pageSize());
  chunk = mapChunk(needed > usual ? needed : usual, kChunkHead + size);
  if (chunk == nullptr) return report(kOutOfMemory), nullptr;
  addToLiveFile(*chunk, kChunkUnit);
  push(process->chunks, chunk);
  if (needed < usual) store(arena.current, chunk);
  return reinterpret_cast<char*>(chunk) + kChunkHead;
}

bool isAllocated(uintptr_t address) {
  for (const Chunk* chunk = load(process->chunks); chunk != nullptr; chunk = chunk->next) {
    if (address - reinterpret_cast<uintptr_t>(chunk) < chunk->size) return true;
  }
  return false;
}

Bytes keep(const void* data, size_t size) {
  void* copy = allocate(process->arena, size);
  if (copy == nullptr) return {};
  copyBytes(copy, data, size);
  publish();
  return {copy, size};
}

}  // namespace pathprof::rt
