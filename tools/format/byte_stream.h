// The bytes of one input, from a file, a pipe or memory, and unpacked if they are gzipped.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

struct z_stream_s;  // NOLINT(readability-identifier-naming)

namespace pathprof {

class ByteStream {
 public:
  // "-" is standard input. A missing file is NotFound.
  static absl::StatusOr<std::unique_ptr<ByteStream>> open(const std::string& path);

  // `bytes` must outlive the stream.
  explicit ByteStream(std::string_view bytes);
  ~ByteStream();
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  // Appends some bytes to `out`, or returns false if there are no more.
  bool readMore(std::string& out);

  // The size of the file, or 0 if there is none.
  uint64_t fileSize() const { return file_size_; }

  // Why the bytes ended early, if they did: DataLoss for bad gzip data, or the system's error.
  const absl::Status& status() const { return status_; }

 private:
  bool refill();
  bool inflateMore(std::string& out);

  std::FILE* file_ = nullptr;
  uint64_t file_size_ = 0;
  std::string chunk_;
  std::string_view pending_;  // Read, and not yet passed on.
  bool started_ = false;
  std::unique_ptr<z_stream_s> gzip_;
  bool within_member_ = false;
  absl::Status status_;
};

}  // namespace pathprof
