#include "tools/sum/object_sum.h"

namespace pathprof {

void ObjectSum::add(const proto::SharedObject& object) {
  Contents& contents = objects_[{object.name(), object.executable()}];
  contents.modules.insert(object.modules().begin(), object.modules().end());
  contents.functions.insert(object.functions().begin(), object.functions().end());
}

void ObjectSum::add(const ObjectSum& other) {
  for (const auto& [key, more] : other.objects_) {
    Contents& contents = objects_[key];
    contents.modules.insert(more.modules.begin(), more.modules.end());
    contents.functions.insert(more.functions.begin(), more.functions.end());
  }
}

void ObjectSum::writeTo(RunWriter& writer) const {
  for (const auto& [key, contents] : objects_) {
    proto::SharedObject object;
    object.set_name(key.first);
    object.set_executable(key.second);
    for (const uint64_t id : contents.modules) object.add_modules(id);
    for (const std::string& function : contents.functions) object.add_functions(function);
    writer.add(proto::Packet::kSharedObjectFieldNumber, object);
  }
}

void ObjectSum::giveRestToExecutables(const ModuleSet& modules) {
  ModuleSet rest = modules;
  for (const auto& [key, contents] : objects_) {
    for (const uint64_t id : contents.modules) rest.erase(id);
  }
  for (auto& [key, contents] : objects_) {
    if (!key.second) continue;
    for (const auto& [id, module] : rest) contents.modules.insert(id);
  }
}

std::vector<RecordedObject> ObjectSum::record(
    const absl::flat_hash_map<uint64_t, uint32_t>& index_of) const {
  std::vector<RecordedObject> recorded;
  for (const auto& [key, contents] : objects_) {
    RecordedObject& object = recorded.emplace_back();
    object.name = key.first;
    object.executable = key.second;
    for (const uint64_t id : contents.modules) object.modules.push_back(index_of.at(id));
    object.functions.assign(contents.functions.begin(), contents.functions.end());
  }
  return recorded;
}

}  // namespace pathprof
