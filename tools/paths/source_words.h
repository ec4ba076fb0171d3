// Names for places, and quotations from the source. No figure depends on them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/model/source_text.h"

namespace pathprof {

namespace proto {
class Span;
}

struct SourceOptions {
  std::vector<SourceMapping> map = {};
  bool quoted = true;       // Otherwise it is as if no file could be found.
  bool full_paths = false;  // Each place is a whole "path:line", as editors take it.
};

class SourceWords {
 public:
  SourceWords(const Profile& profile, SourceOptions options);

  // "app.c:12", with as much of the folder as tells the file from the profile's others.
  std::string place(SourceLine at) const;

  // The same, but "line 12" in the file `home`.
  std::string place(SourceLine at, FileId home) const;

  // "lines 10-12, 15, util.h:3": in order, and each once. Empty if there are none.
  std::string lines(std::vector<SourceLine> lines, FileId home) const;

  const absl::StatusOr<SourceText>& source(FileId file);

  bool hasMissedAny() const {
    return missed_any_;
  }  // Some file was to be quoted, and could not be.

  // These two are one line of text, or empty if the file is missing or has changed.
  std::string excerpt(SourceLine at);
  std::string quote(const Unit& unit, const proto::Span& span);

 private:
  const SourceText* unchanged(FileId file);

  const Profile& profile_;
  SourceOptions options_;
  bool missed_any_ = false;
  std::vector<std::string> file_names_;
  std::map<FileId, absl::StatusOr<SourceText>> sources_;
};

SourceLine lineOf(const Unit& unit, const proto::Span& span);

}  // namespace pathprof
