#include "app/cli/leftovers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/report/terminal.h"
#include "app/sweep/sweep.h"

namespace cimsim {
namespace {

/// Globs for every file that some command writes into its --out folder.
std::vector<std::string> result_patterns() {
  std::vector<std::string> patterns{"report.json", "report.html", "arch.yaml", "mapping.yaml",
                                    "group[0-9]*_*.yaml"};
  patterns.insert(patterns.end(), kSweepFiles.begin(), kSweepFiles.end());
  for (const Subcommand& command : subcommands()) {
    const auto table = std::ranges::find(command.options, "--table", &Option::name);
    if (table == command.options.end()) continue;
    for (const std::string_view name : table->takes.schema.words()) {
      patterns.push_back(std::string(name) + ".csv");
    }
  }
  return patterns;
}

}  // namespace

void note_leftovers(const std::filesystem::path& folder, const std::set<std::string>& written,
                    const InputFiles& inputs) {
  const std::vector<std::string> patterns = result_patterns();
  std::set<std::string> left;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename();
    const bool is_result = std::ranges::any_of(patterns, [&name](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    });
    if (is_result && !written.contains(name) && !inputs.contains(entry.path())) left.insert(name);
  }
  if (left.empty()) return;
  tell("note", {fmt::format("{} also holds files that are not this run's: {}", folder.string(),
                            fmt::join(left, ", "))});
}

}  // namespace cimsim
