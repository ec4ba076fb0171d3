// --from and --to.
#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pathprof {

struct SpanRequest;

void addSpanFlags(CLI::App& app, SpanRequest& span);

}  // namespace pathprof
