// pathprof-export's flags, and the steps from its inputs to its output.
#include "tools/cmd/export/export_command.h"

#include <algorithm>
#include <limits>
#include <ostream>

#include <CLI/CLI.hpp>
#include <absl/strings/str_format.h>

#include "tools/base/terminal.h"
#include "tools/cli/diagnostics.h"
#include "tools/cli/flags.h"
#include "tools/cli/output_file.h"
#include "tools/cli/progress.h"
#include "tools/cli/shape_flags.h"
#include "tools/cli/span_flags.h"
#include "tools/export/formats.h"
#include "tools/export/response_file.h"
#include "tools/load/load.h"
#include "tools/load/weighted_input.h"
#include "tools/timeline/span_profile.h"

namespace pathprof {
namespace {

constexpr const char* kCommand = "pathprof-export";

using Strings = std::vector<std::string>;

struct Request {
  const Format* format = nullptr;
  std::vector<Input> inputs;
  ReadOptions read;
  ProfileOptions profile;
  SpanRequest span;
  ShapeRequest shaping;
  ExportOptions options;
  std::string flags_file;
};

void addFormatFlag(CLI::App& app, Request& request) {
  Strings names;
  std::string listing = "Formats:";
  for (const Format& format : exportFormats()) {
    names.emplace_back(format.name);
    absl::StrAppendFormat(&listing, "\n  %-28s%s", names.back(), std::string(format.summary));
  }
  const auto choose = [&request](const std::string& name) {
    request.format = &*std::ranges::find(exportFormats(), name, &Format::name);
  };
  app.add_option_function<std::string>("--format", choose, "One of the formats below")
      ->type_name("FORMAT")
      ->check(CLI::IsMember(names))
      ->required();
  app.footer(listing);
}

void addInputFlags(CLI::App& app, Request& request) {
  const auto add_plain = [&request](const Strings& paths) {
    for (const std::string& path : paths) request.inputs.push_back({path});
  };
  app.add_option_function<Strings>("profiles", add_plain,
                                   "They are summed; - is standard input (default: default.profpb)")
      ->type_name("FILE");
  const auto add_weighted = [&request](const Strings& values) {
    for (const std::string& value : values) {
      absl::StatusOr<Input> input = parseWeightedInput(value);
      if (!input.ok()) throw CLI::ValidationError(std::string(input.status().message()));
      request.inputs.push_back(*std::move(input));
    }
  };
  app.add_option_function<Strings>("--weight", add_weighted,
                                   "Also read FILE, and count it N times; repeatable")
      ->type_name("N,FILE")
      ->allow_extra_args(false);
}

void addPgoFlags(CLI::App& app, Request& request) {
  const std::string group = "For profdata and proftext";
  StaticNaming& naming = request.options.static_naming;
  const auto add_prefixes = [&naming](const Strings& values) {
    for (const std::string& value : values) {
      const size_t equals = value.find('=');
      if (equals == std::string::npos) {
        throw CLI::ValidationError("--static-prefix", "expected OLD=NEW, but got " + value);
      }
      naming.prefixes.push_back({value.substr(0, equals), value.substr(equals + 1)});
    }
  };
  CLI::Option* prefix =
      app.add_option_function<Strings>(
             "--static-prefix", add_prefixes,
             "Name static functions for a build that spells the folder OLD as NEW; repeatable")
          ->type_name("OLD=NEW")
          ->allow_extra_args(false)
          ->group(group);
  app.add_flag("--static-basenames", naming.basenames,
               "Name static functions by their files alone, for a build from any folder")
      ->excludes(prefix)
      ->group(group);
  app.add_option("--flags-file", request.flags_file,
                 "For profdata: write the release build's flags, which clang takes as @FILE")
      ->type_name("FILE")
      ->group(group);
}

void addDotFlags(CLI::App& app, ExportOptions& options) {
  const std::string group = "For dot";
  CLI::Option* function =
      app.add_option("--function", options.function, "Draw this function's control flow")
          ->type_name("NAME")
          ->group(group);
  app.add_option("--top", options.top, "Draw the N functions with the most time; 0 draws all (60)")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""))
      ->excludes(function)
      ->group(group);
}

void addFlags(CLI::App& app, Request& request) {
  addInputFlags(app, request);
  addFormatFlag(app, request);
  app.add_option("-o,--output", request.options.output, "Write here, and not to standard output")
      ->type_name("FILE");
  app.add_flag_callback(
      "--cpu", [&request] { request.options.clock = Clock::kCpu; },
      "Give CPU time and not wall time, in a format that holds one of them");
  addRawTimesFlag(app, request.profile.raw_times);
  addSpanFlags(app, request.span);
  addShapeFlags(app, request.shaping, "The default is show");
  addPgoFlags(app, request);
  addDotFlags(app, request.options);
  app.add_option("--max-samples", request.options.max_samples,
                 "Keep to N samples, by summing the lightest callees of each caller")
      ->type_name("N")
      ->check(CLI::Range(2, std::numeric_limits<int>::max()).description(""))
      ->group("For pprof");
  addReadFlags(app, request.read);
}

std::string misuseOfShaping(const Request& request) {
  if (request.format->name != "pprof" && request.options.max_samples != 0) {
    return "--max-samples needs --format=pprof.";
  }
  const ShapeRequest& shaping = request.shaping;
  const Shape& shape = shaping.shape;
  const bool changes_stacks = !shape.focus.empty() || !shape.ignore.empty() ||
                              !shape.hide.empty() || shape.group_by || shaping.fold == true;
  if (request.format->needs == Format::Needs::kTrace && changes_stacks) {
    return "A trace has every call. Only --from, --to, --thread and --skip-thread limit it.";
  }
  if (request.format->needs != Format::Needs::kGraphs && request.options.function.empty())
    return "";
  if (request.span.given()) return "This export has counts, which --from and --to cannot divide.";
  if (!changes_stacks && shaping.flagOfStacks().empty()) return "";
  return "This export has counts and no stacks, so it cannot be shaped.";
}

// What is wrong with the flags taken together, or nothing.
std::string misuse(const Request& request) {
  const std::string& output = request.options.output;
  if (output.empty() && request.format->binary && standardOutputTerminal().interactive) {
    return std::string(request.format->name) + " is a binary format. Name a file with -o.";
  }
  if (!request.flags_file.empty() && (request.format->name != "profdata" || output.empty())) {
    return "--flags-file needs --format=profdata and -o.";
  }
  if (request.format->name != "dot" &&
      (!request.options.function.empty() || request.options.top != ExportOptions().top)) {
    return "--function and --top need --format=dot.";
  }
  if (std::string problem = misuseOfShaping(request); !problem.empty()) return problem;
  for (const std::string& path : {output, request.flags_file}) {
    if (std::string problem = overwriteProblem(path, request.inputs); !problem.empty())
      return problem;
  }
  return "";
}

absl::Status writeBytes(const std::string& path, const std::string& bytes) {
  return writeOutput(path, [&](std::ostream& out) {
    out << bytes;
    return absl::OkStatus();
  });
}

// `notices` are worth printing even if it fails.
absl::StatusOr<Exported> convert(const Request& request, Strings& notices) {
  Progress progress(kCommand);
  ReadOptions options = request.read;
  options.progress = progress.ofReading();
  absl::StatusOr<Recording> recording = loadRecording(request.inputs, options);
  if (!recording.ok()) return recording.status();
  for (const Notice& notice : recording->notices) notices.push_back(notice.text);

  progress.say("converting");
  Profile profile = buildProfile(*std::move(recording), request.profile);
  if (absl::Status status = limitToSpan(profile, request.span); !status.ok()) return status;
  if (profile.span) {
    for (const Note& note : profile.span->notes) notices.push_back(note.text);
  }
  absl::Status shaped = shapeProfiles({{&profile}}, request.shaping.forPrograms(), notices);
  if (!shaped.ok()) return shaped;
  std::ranges::copy(describeShape(profile), std::back_inserter(notices));
  return exportProfile(*request.format, profile, request.options);
}

absl::Status run(const Request& request) {
  Strings notices;
  const absl::StatusOr<Exported> exported = convert(request, notices);
  for (const std::string& notice : notices) warn(kCommand, notice);
  if (!exported.ok()) return exported.status();
  absl::Status status = writeBytes(request.options.output, exported->bytes);
  if (status.ok() && !request.flags_file.empty()) {
    status = writeBytes(request.flags_file, quoteFlags(exported->compiler_flags) + '\n');
  }
  if (!status.ok()) return status;

  for (const std::string& warning : exported->warnings) warn(kCommand, "warning: " + warning);
  for (const std::string& note : exported->notes) warn(kCommand, note);
  return status;
}

}  // namespace

int runExport(int argc, char** argv) {
  CLI::App app("Convert profiles for other tools, and for clang's PGO.", kCommand);
  Request request;
  addFlags(app, request);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
  if (request.inputs.empty()) request.inputs.push_back({"default.profpb"});
  if (request.options.output == "-") request.options.output.clear();
  if (const std::string problem = misuse(request); !problem.empty()) {
    return usageError(kCommand, problem);
  }
  return finish(kCommand, run(request));
}

}  // namespace pathprof
