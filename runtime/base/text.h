// Strings without libc.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pathprof::rt {

inline size_t length(const char* text) {
  size_t size = 0;
  while (text[size] != '\0') size++;
  return size;
}

// If `text` begins with `prefix`, returns the rest of it; otherwise null.
inline const char* after(const char* text, const char* prefix) {
  for (; *prefix != '\0'; text++, prefix++) {
    if (*text != *prefix) return nullptr;
  }
  return text;
}

inline bool equal(const char* a, const char* b) {
  const char* rest = after(a, b);
  return rest != nullptr && *rest == '\0';
}

// What follows the last slash.
inline const char* baseName(const char* path) {
  for (const char* at = path; *at != '\0'; at++) {
    if (*at == '/') path = at + 1;
  }
  return path;
}

// A string of bounded length, which remembers if something did not fit.
template <size_t kCapacity>
class Text {
 public:
  Text& operator<<(char letter) {
    if (size_ + 1 < kCapacity) {
      letters_[size_++] = letter;
    } else {
      cut_ = true;
    }
    return *this;
  }

  Text& operator<<(const char* text) {
    while (*text != '\0') *this << *text++;
    return *this;
  }

  Text& number(uint64_t value, unsigned base = 10) {
    char digits[20];
    size_t count = 0;
    do {
      digits[count++] = "0123456789abcdef"[value % base];
      value /= base;
    } while (value != 0);
    while (count != 0) *this << digits[--count];
    return *this;
  }

  char* string() {
    letters_[size_] = '\0';
    return letters_;
  }
  size_t size() const { return size_; }
  bool cut() const { return cut_; }
  void markCut() { cut_ = true; }
  void shortenTo(size_t size) { size_ = size < size_ ? size : size_; }
  void clear() { size_ = 0, cut_ = false; }

 private:
  size_t size_ = 0;
  bool cut_ = false;
  char letters_[kCapacity];
};

}  // namespace pathprof::rt
