#include "runtime/output/family.h"

#include <unistd.h>

#include "runtime/base/lock_free.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr unsigned kCopies = 2;
constexpr unsigned kPlaceBits = 6;

struct Landmark {
  uint64_t key;
  uint64_t end;
  uint64_t
      proof;  // The run's last bytes, mixed with the key, so that it proves nothing for another.
};

struct Family {
  Landmark landmarks[1U << kPlaceBits][kCopies];
  uint64_t losing_processes;
};

Family* family;
bool is_losing_counts;

// Many processes with a file each would push one another's landmarks out of the shared page.
Landmark own_landmarks[kCopies];

Landmark* landmarksOf(uint64_t key) {
  return profileNameHasPid() ? own_landmarks : family->landmarks[key >> (64 - kPlaceBits)];
}

}  // namespace

void startFamily() {
  const long address =
      sys(SYS_mmap, 0, sizeof(Family), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (address >= 0) family = reinterpret_cast<Family*>(address);
}

Landmarks::Landmarks(uint64_t sum_of_ids, Path& path) : key_(sum_of_ids) {
  for (const char* letter = path.string(); *letter != '\0'; letter++) {
    key_ = (key_ ^ static_cast<unsigned char>(*letter)) * abi::kKeySpread;
  }
}

bool Landmarks::exist() const { return family != nullptr && load(landmarksOf(key_)->key) == key_; }

bool Landmarks::areAllIn(long file) {
  for (missing_ = 0; missing_ < kCopies; missing_++) {
    const Landmark& landmark = landmarksOf(key_)[missing_];
    uint64_t last = 0;
    const long size = sys(SYS_pread64, file, &last, sizeof last, load(landmark.end) - sizeof last);
    if (size != sizeof last || (last ^ key_) != load(landmark.proof)) return false;
  }
  return true;
}

void Landmarks::add(long file, const char* run_end) {
  if (family == nullptr || missing_ == kCopies) return;
  const long end = sys(SYS_lseek, file, 0, SEEK_CUR);
  if (end <= 0) return;  // A pipe or a device.
  uint64_t last = 0;
  copyBytes(&last, run_end - sizeof last, sizeof last);
  Landmark& landmark = landmarksOf(key_)[missing_];
  store(landmark.key, key_);
  store(landmark.end, end);
  store(landmark.proof, last ^ key_);
}

void setLosingCounts(bool is_losing) {
  if (family == nullptr || exchange(is_losing_counts, is_losing) == is_losing) return;
  fetchAdd(family->losing_processes, is_losing ? 1 : -1);
}

bool isRelativeLosingCounts() {
  return family != nullptr && load(family->losing_processes) > (load(is_losing_counts) ? 1 : 0);
}

void forgetParentsLoss() { is_losing_counts = false; }

}  // namespace pathprof::rt
