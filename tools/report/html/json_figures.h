// The model's figures as the page reads them. What was not measured is null.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <nlohmann/json.hpp>

#include "tools/model/figures.h"
#include "tools/report/json/json_writer.h"

namespace pathprof {

using Json = nlohmann::json;

inline Json valueIf(bool measured, uint64_t value) { return measured ? Json(value) : Json(); }
inline Json idOrNull(uint32_t id) { return valueIf(id != kNone, id); }
inline Json valueOf(const Count& count) { return valueIf(count.known(), count.value); }

inline uint64_t errorOf(const Count& count) { return wholeNumber(std::ceil(double{count.error})); }

// 0 unless the time is to be marked as resting on samples.
inline uint64_t errorOf(const Time& time) {
  return time.estimated() ? wholeNumber(std::ceil(time.errorNs())) : 0;
}

// Writes what page/marks.js needs to show a count. A field that would be 0 is left out.
inline void writeMarkedCount(JsonWriter& json, const Count& count) {
  json.fieldOrNull("count", count.known(), count.value);
  if (!count.exact()) json.field("certainty", count.certainty);
  if (count.error > 0) json.field("error", errorOf(count));
}

// The same, marked only if it is an estimate.
inline void writeEstimate(JsonWriter& json, const Count& count) {
  writeMarkedCount(json, count.estimated() ? count : Count{count.value});
}

// A table as one array for each column, which is smaller than an object for each row and quicker
// to parse.
class Columns {
 public:
  Columns(std::initializer_list<const char*> names) {
    for (const char* name : names) columns_.push_back(&(table_[name] = Json::array()));
  }
  Columns(const Columns&) = delete;

  template <typename... Cells>
  void addRow(Cells&&... cells) {
    auto column = columns_.begin();
    ((*column++)->emplace_back(std::forward<Cells>(cells)), ...);
  }

  Json take() { return std::move(table_); }

 private:
  Json table_;
  std::vector<Json*> columns_;
};

}  // namespace pathprof
