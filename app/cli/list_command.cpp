#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "app/diff/diff_tables.h"
#include "app/explain/explanation.h"
#include "app/report/column_reference.h"
#include "app/sweep/layout.h"
#include "arch/file/hardware_file.h"
#include "common/bundled.h"
#include "common/text.h"
#include "common/text_file.h"

namespace cimsim {
namespace {

std::vector<std::string_view> list_tables() { return {"summary", "settings", "columns"}; }

/// The first sentence of the comment that opens a bundled file, or a long one's first clause.
/// A binary file has its comment in a text file beside it.
std::string description(std::filesystem::path file) {
  if (file.extension() != ".yaml") file.replace_extension(".txt");
  constexpr std::size_t kLongest = 96;
  std::string comment;
  for (const std::string& line : split(read_text_file(file), '\n')) {
    if (!line.starts_with("# ")) break;
    comment += line.substr(1);
  }
  comment += ' ';
  std::size_t end = comment.find(". ");
  if (end > kLongest) end = std::min({end, comment.find(": "), comment.find(" (")});
  return std::string(trim(comment.substr(0, end)));
}

Table bundled_table() {
  Table table{"summary"};
  const auto add = [&table](const char* kind, const std::string& name, const std::string& about) {
    Row row;
    row.add("kind", kind, "");
    row.add("name", name, "");
    row.add("description", about, "");
    table.add(std::move(row));
  };
  for (const auto& [kind, bundle] : {std::pair{"workload", Bundle::kWorkloads},
                                     {"chip", Bundle::kHardware},
                                     {"sweep", Bundle::kSweeps},
                                     {"scenario", Bundle::kScenarios}}) {
    for (const std::string& name : bundled_names(bundle)) {
      add(kind, name, description(bundled_file(bundle, name)));
    }
  }
  for (const PresetInfo& preset : ddr_presets()) add("ddr.preset", preset.name, preset.description);
  return table;
}

Table settings_table() {
  Table table{"settings"};
  for (const SettingInfo& setting : hardware_settings()) {
    Row row;
    row.add("key", setting.key, "");
    row.add("takes", setting.takes, "");
    row.add("default", setting.default_value, "");
    row.add("meaning", setting.help, "");
    table.add(std::move(row));
  }
  return table;
}

int list(const Arguments& arguments) {
  const Table columns = column_reference(explanation_tables(blank_explanation()),
                                         single_row("summary", verdict_cells(0, "", false, false)),
                                         diff_tables({}, {}));
  Output(arguments, list_tables(), {}).deliver({bundled_table(), settings_table(), columns});
  return 0;
}

}  // namespace

Subcommand list_command() {
  return {"list", "Show the bundled workloads, chips and presets, the settings or the columns",
          "cimsim list --table settings", output_options(list_tables()), list};
}

}  // namespace cimsim
