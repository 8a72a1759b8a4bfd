#include "app/diff/saved_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "arch/file/hardware_file.h"
#include "common/json.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/yaml.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

constexpr Bytes kLargestReport{Count{1} << 30};

[[noreturn]] void refuse_report(const fs::path& path, const std::string& problem) {
  throw InputError(path.string(), problem + "; write it again with --out");
}

fs::path report_in(const fs::path& folder) {
  std::error_code error;
  fs::path report = folder / "report.json";
  if (fs::exists(report, error)) return report;
  if (error) throw InputError(folder.string(), "cannot be read: " + error.message());
  std::string problem = "has no report.json";
  if (!fs::is_directory(folder, error)) problem = "is no folder";
  if (fs::exists(folder / "sweep.csv", error)) problem = "holds a sweep, which is many runs";
  throw InputError(folder.string(), problem + "; give the --out folder of a run");
}

Value value_from(const Json& cell) {
  if (cell.is_boolean()) return cell.get<bool>();
  if (cell.is_string()) return cell.get<std::string>();
  if (!cell.is_number()) return {};
  // JSON has one kind of number, so 3.0 must equal 3.
  const double number = cell.get<double>();
  const bool is_count = std::trunc(number) == number &&
                        std::abs(number) < static_cast<double>(std::numeric_limits<Count>::max());
  return is_count ? Value(cell.get<Count>()) : Value(number);
}

Json parse_report(const fs::path& path) {
  try {
    return Json::parse(decode_text(read_bytes(path, kLargestReport), path.string()));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse_report(path, fmt::format("is not JSON ({})", message.substr(message.find(' ') + 1)));
  }
}

void read_tables(const fs::path& path, SavedRun& run) {
  const Json report = parse_report(path);
  const auto is_row = [](const Json& row) {
    return row.is_object() && std::ranges::all_of(row, &Json::is_primitive);
  };
  if (!report.is_object()) refuse_report(path, "is no report of cimsim's");
  for (const auto& [name, rows] : report.items()) {
    if (!rows.is_array() || !std::ranges::all_of(rows, is_row))
      refuse_report(path, excerpt(name) + " is no table");
    std::vector<NamedValues>& table = run.tables[name];
    for (const Json& row : rows) {
      NamedValues& values = table.emplace_back();
      for (const auto& [column, cell] : row.items()) values.set(column, value_from(cell));
    }
  }
}

/// `compare` writes the rows of several runs, and the mapping file of `auto`.
void choose_run(SavedRun& run) {
  const std::vector<NamedValues>& summaries = run.rows("summary");
  auto chosen = summaries.begin();
  if (summaries.size() > 1) {
    chosen = std::ranges::find(summaries, "auto",
                               [](const NamedValues& row) { return to_text(row["fusion"]); });
    run.notes.push_back(run.folder + " holds several fusion modes; auto is taken");
  }
  if (chosen == summaries.end() || to_text((*chosen)["run_id"]).empty())
    throw InputError(run.folder, "holds no summary of a run; give the --out folder of one");
  run.summary = *chosen;
  if (summaries.size() == 1) return;
  for (auto& [name, rows] : run.tables) {
    std::erase_if(
        rows, [&run](const NamedValues& row) { return row["run_id"] != run.summary["run_id"]; });
  }
}

std::string joined_items(const YamlNode& list) {
  std::vector<std::string> items;
  for (const YamlNode& item : list.items()) items.push_back(item.text());
  return fmt::format("{}", fmt::join(items, ", "));
}

/// Gives each value its dotted key. A group is named after its first operator, since its number
/// shifts with every cut before it.
void flatten(const YamlNode& node, const std::string& key, NamedValues& values) {
  const std::string prefix = key.empty() ? "" : key + ".";
  if (node.is_scalar()) {
    values.set(key, node.text());
  } else if (node.is_map()) {
    for (const auto& [name, value] : node.entries()) flatten(value, prefix + name, values);
  } else if (node.is_list() && std::ranges::all_of(node.items(), &YamlNode::is_scalar)) {
    values.set(key, joined_items(node));
  } else if (node.is_list()) {
    Count index = 0;
    for (const YamlNode& item : node.items()) {
      const auto ops = item.is_map() ? item.find("ops") : std::nullopt;
      const bool is_group = ops && ops->is_list() && !ops->items().empty();
      flatten(item, prefix + (is_group ? ops->items().front().text() : std::to_string(index)),
              values);
      ++index;
    }
  }
}

/// The file may name a trace that is gone, or have the keys of a later release.
YamlNode chip_with_defaults(const fs::path& file, SavedRun& run) {
  YamlNode as_written = YamlNode::read_file(file);
  run.files.add(file);
  try {
    const LoadedArch loaded = read_hardware_file(file, {});
    for (const fs::path& path : loaded.files) run.files.add(path);
    return YamlNode::parse(arch_to_yaml(loaded.arch), "arch.yaml");
  } catch (const InputError& error) {
    run.notes.push_back(fmt::format("the chip of {} is compared as its file spells it, since {}",
                                    run.folder, error.what()));
    return as_written;
  }
}

void read_replay_files(const fs::path& folder, SavedRun& run) {
  const auto holds = [&](const char* name, std::string_view lost) {
    if (fs::exists(folder / name)) return true;
    run.notes.push_back(fmt::format("{} has no {}, so {} not compared", run.folder, name, lost));
    return false;
  };
  if (!to_text(run.summary["arch"]).empty() && holds("arch.yaml", "the chips' keys are"))
    flatten(chip_with_defaults(folder / "arch.yaml", run), "", run.chip.emplace());
  if (to_text(run.summary["fusion"]) == "mapping" && holds("mapping.yaml", "the plans are")) {
    run.files.add(folder / "mapping.yaml");
    flatten(YamlNode::read_file(folder / "mapping.yaml"), "", run.mapping.emplace());
  }
}

}  // namespace

void NamedValues::set(const std::string& name, Value value) {
  if (values_.insert_or_assign(name, std::move(value)).second) names_.push_back(name);
}

Value NamedValues::operator[](const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? Value() : found->second;
}

std::vector<std::string> NamedValues::names_with(const NamedValues& other) const {
  std::vector<std::string> names = names_;
  std::ranges::copy_if(other.names_, std::back_inserter(names),
                       [this](const std::string& name) { return !contains(name); });
  return names;
}

std::optional<double> number_in(const Value& value) {
  if (const auto* count = std::get_if<Count>(&value)) return static_cast<double>(*count);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

const std::vector<NamedValues>& SavedRun::rows(const std::string& table) const {
  static const std::vector<NamedValues> none;
  const auto found = tables.find(table);
  return found == tables.end() ? none : found->second;
}

SavedRun read_saved_run(const fs::path& folder) {
  SavedRun run{.folder = folder.string()};
  const fs::path report = report_in(folder);
  run.files.add(report);
  read_tables(report, run);
  choose_run(run);
  if (std::holds_alternative<std::string>(run.summary["schema_version"]))
    refuse_report(report, "has its numbers as text");
  read_replay_files(folder, run);
  return run;
}

}  // namespace cimsim
