// Decisions and their outcomes in words, the same for every kind of report.
#pragma once

#include <string>

#include "tools/paths/decisions.h"
#include "tools/paths/source_words.h"

namespace pathprof {

class Wording {
 public:
  Wording(const Profile& profile, const Decisions& decisions, SourceWords& source)
      : profile_(profile), decisions_(decisions), source_(source) {}

  // "n > 0", "switch (op)" or "CLAMP(x), test 1 of 2". It is empty if the source is not at hand and
  // its place tells it from the others.
  std::string question(DecisionId id);

  bool isQuoted(const Decision& decision);  // The source is at hand.

  // "yes", "no" or "case OP_ADD".
  std::string answer(OutcomeId id);

  // "line 12", or "line 12:7" if the source is not at hand. Outside `home`, with the file's name.
  std::string place(DecisionId id, FileId home);

  // The question, with its place if it is not quoted.
  std::string subject(DecisionId id, FileId home);

  // "n > 0: yes" or "line 12:7: yes".
  std::string sentence(OutcomeId id, FileId home);

  // "in helper" if it is not in the source of `host` itself, and otherwise empty.
  std::string origin(DecisionId id, FunctionId host) const;

  // "the loop at line 12".
  std::string loop(DecisionId id, FileId home);

 private:
  std::string quote(const Decision& decision);
  std::string operand(OutcomeId id, const Decision& merged);
  std::string start(const Unit& unit, const proto::Arm& arm, const Decision& decision);
  std::vector<std::string> labels(const Unit& unit, const proto::Arm& arm,
                                  const Decision& decision);
  std::string target(const Outcome& outcome);

  const Profile& profile_;
  const Decisions& decisions_;
  SourceWords& source_;
  absl::flat_hash_map<const Decision*, std::string> quotes_;
};

}  // namespace pathprof
