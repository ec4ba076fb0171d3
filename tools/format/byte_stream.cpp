// Reads an input in chunks. zlib's gzread would silently drop whatever follows the compressed data,
// so this calls inflate itself.
#include "tools/format/byte_stream.h"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include <absl/strings/str_cat.h>

namespace pathprof {
namespace {

constexpr size_t kChunkSize = size_t{1} << 16;
constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr int kGzipWindowBits = MAX_WBITS + 16;

}  // namespace

absl::StatusOr<std::unique_ptr<ByteStream>> ByteStream::open(const std::string& path) {
  auto stream = std::make_unique<ByteStream>("");
  if (path == "-") {
    stream->file_ = stdin;
    return stream;
  }
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    return absl::InvalidArgumentError(
        "this is a folder, not a profile. Name the profiles in it, or sum them all with "
        "`pathprof-merge -o OUT FOLDER`");
  }
  stream->file_ = std::fopen(path.c_str(), "rbe");
  if (stream->file_ != nullptr) {
    struct stat status = {};
    if (fstat(fileno(stream->file_), &status) == 0) stream->file_size_ = status.st_size;
    return stream;
  }
  if (errno == ENOENT) {
    return absl::NotFoundError(
        "no such file. A program built with -fpass-plugin=libpathprof.so writes default.profpb in "
        "the folder where it starts, or the file that PATHPROF_FILE names");
  }
  return absl::UnavailableError(absl::StrCat("cannot open it: ", std::strerror(errno)));
}

ByteStream::ByteStream(std::string_view bytes) : pending_(bytes) {}

ByteStream::~ByteStream() {
  if (gzip_) inflateEnd(gzip_.get());
  if (file_ != nullptr && file_ != stdin) std::fclose(file_);
}

bool ByteStream::refill() {
  if (!pending_.empty()) return true;
  if (file_ == nullptr || std::feof(file_) != 0) return false;
  chunk_.resize(kChunkSize);
  pending_ = {chunk_.data(), std::fread(chunk_.data(), 1, chunk_.size(), file_)};
  if (std::ferror(file_) != 0) {
    status_ = absl::UnavailableError(absl::StrCat("cannot read it: ", std::strerror(errno)));
    return false;
  }
  return !pending_.empty();
}

bool ByteStream::readMore(std::string& out) {
  if (!status_.ok()) return false;
  const bool any = refill();
  if (!std::exchange(started_, true) && pending_.starts_with(kGzipMagic)) {
    gzip_ = std::make_unique<z_stream>();
    if (inflateInit2(gzip_.get(), kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  }
  if (gzip_) return inflateMore(out);

  const std::string_view part = pending_.substr(0, kChunkSize);
  out.append(part);
  pending_.remove_prefix(part.size());
  return any;
}

bool ByteStream::inflateMore(std::string& out) {
  const size_t old_size = out.size();
  out.resize(old_size + kChunkSize);
  gzip_->next_out = reinterpret_cast<Bytef*>(out.data() + old_size);
  gzip_->avail_out = kChunkSize;
  while (gzip_->avail_out > 0 && status_.ok() && (refill() || within_member_)) {
    const size_t offered = std::min(pending_.size(), kChunkSize);
    gzip_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(pending_.data()));
    gzip_->avail_in = offered;
    const int result = inflate(gzip_.get(), Z_NO_FLUSH);
    pending_.remove_prefix(offered - gzip_->avail_in);
    within_member_ = result != Z_STREAM_END;
    if (result == Z_STREAM_END) {
      inflateReset(gzip_.get());
    } else if (result != Z_OK) {
      status_.Update(absl::DataLossError(gzip_->msg != nullptr ? gzip_->msg : "it is cut short"));
    }
  }
  out.resize(out.size() - gzip_->avail_out);
  return out.size() > old_size;
}

}  // namespace pathprof
