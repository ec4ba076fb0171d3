// The writing side of framing.h, for merges and tests. The runtime has its own, with no library.
#include "tools/format/run_writer.h"

#include <libdeflate.h>

#include <google/protobuf/descriptor.pb.h>

#include "tools/format/framing.h"

namespace pathprof {

std::string ownSchema() {
  google::protobuf::FileDescriptorSet files;
  proto::Packet::descriptor()->file()->CopyTo(files.add_file());
  return files.SerializeAsString();
}

RunWriter::RunWriter(proto::Header header) : bytes_(kMagicPacket) {
  if (header.major_version() == 0) header.set_major_version(kMajorVersion);
  if (header.writer_version().empty()) header.set_writer_version(PATHPROF_VERSION);
  add(proto::Packet::kHeaderFieldNumber, header);
}

void RunWriter::add(uint32_t type, const google::protobuf::MessageLite& message) {
  add(type, message.SerializeAsString());
}

void RunWriter::add(uint32_t type, std::string_view payload) {
  std::string packet;
  appendBytesField(packet, type, payload);
  appendBytesField(bytes_, proto::Profile::kPacketFieldNumber, packet);
  ++packets_;
}

void RunWriter::addEncoded(std::string_view field) {
  bytes_ += field;
  ++packets_;
}

std::string RunWriter::finish() && {
  proto::Trailer trailer;
  trailer.set_crc32(libdeflate_crc32(0, bytes_.data(), bytes_.size()));
  add(proto::Packet::kTrailerFieldNumber, trailer);
  return std::move(bytes_);
}

}  // namespace pathprof
