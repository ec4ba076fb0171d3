#include "tools/cli/span_flags.h"

#include <CLI/CLI.hpp>

#include "tools/timeline/time_span.h"

namespace pathprof {

void addSpanFlags(CLI::App& app, SpanRequest& span) {
  const auto add = [&](const char* flag, std::optional<Moment>& moment, const char* help) {
    const auto read = [flag, &moment](const std::string& text) {
      moment = parseMoment(text);
      if (moment) return;
      throw CLI::ValidationError(flag,
                                 "expected a time such as 1.5, 250ms or -2s, but got " + text);
    };
    app.add_option_function<std::string>(flag, read, help)->type_name("TIME");
  };
  add("--from", span.from,
      "Only the traced time from TIME after the program began, such as 1.5s or 250ms.\n"
      "With a minus sign, TIME counts back from the end");
  add("--to", span.to, "Only the traced time up to TIME");
}

}  // namespace pathprof
