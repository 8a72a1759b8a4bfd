#include "app/diff/diff_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/diff/diff_tables.h"
#include "app/report/terminal.h"

namespace cimsim {
namespace {

constexpr std::size_t kMostInputs = 12;
constexpr std::size_t kMostRows = 6;

/// What a design is judged by. Small counts change by larger factors, and would crowd these out.
constexpr std::array kMainFigures{
    // Of a run or a chip
    "latency_ms", "inferences_per_s", "energy_uj", "ddr_total_bytes", "area_mm2", "power_at_fps_w",
    "system_tops_per_w", "macs", "bound", "meets_fps", "meets_deadline", "buildable", "peak_tops",
    "macro_peak_tops_per_w",
    // Of the other commands
    "meets_deadlines", "missed_deadlines", "die_power_w", "ttft_ms", "tokens_per_s",
    "energy_per_token_mj", "total_time_ms", "total_energy_mj", "top1_percent", "agreement_percent"};

std::string cell_text(const Value& value) {
  if (const auto number = number_in(value))
    return std::abs(*number) < 100 && *number == std::trunc(*number) ? to_text(value)
                                                                     : rounded(*number);
  return to_text(value).empty() ? "-" : to_text(value);
}

std::string change_text(const Value& a, const Value& b) {
  const auto from = number_in(a);
  const auto to = number_in(b);
  if (!from || !to || *from == *to) return "";
  return *from == 0 ? "new" : fmt::format("{:+.1f}%", 100 * (*to - *from) / std::abs(*from));
}

/// `rows` starts with its headings. `table` is the one that has them all.
std::string section(TextRows rows, std::string_view alignment, std::size_t most,
                    std::string_view table) {
  const std::size_t count = rows.size() - 1;
  if (count == 0) return "";
  rows.resize(std::min(count, most) + 1);
  for (std::size_t row = 1; row < rows.size(); ++row) rows[row][0].insert(0, "  ");
  return "\n" + aligned(rows, alignment) +
         (count > most ? fmt::format("  and {} more; see --table {}\n", count - most, table) : "");
}

std::string inputs_text(const Table& inputs, bool is_same_run) {
  if (inputs.rows.empty()) {
    return is_same_run ? "\nThe inputs are the same.\n"
                       : "\nThe inputs differ only in what the folders do not record: the command, "
                         "a file such as\nthat of --data, or one that was edited after its run.\n";
  }
  TextRows rows{{"Inputs", "", "a", "b"}};
  for (const std::vector<Value>& row : inputs.rows) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (const Value& value : row) cells.push_back(to_text(value).empty() ? "-" : to_text(value));
  }
  return section(std::move(rows), "llll", kMostInputs, inputs.name);
}

std::string figures_text(const Table& summary, const SavedRun& first, const SavedRun& second) {
  TextRows main{{"Main figures", "a", "b", ""}};
  TextRows others{{"Other figures", "a", "b", ""}};
  for (std::size_t row = 0; row < summary.rows.size(); ++row) {
    const std::string column = summary.text(row, "column");
    if (!first.summary.contains(column) || !second.summary.contains(column)) continue;
    const Value a = first.summary[column];
    const Value b = second.summary[column];
    if (a == b || is_input_column(column) || column == "warnings") continue;
    (std::ranges::count(kMainFigures, column) > 0 ? main : others)
        .push_back({column, cell_text(a), cell_text(b), change_text(a, b)});
  }
  if (main.size() + others.size() == 2) return "\nThe figures are the same.\n";
  return section(std::move(main), "lrrr", kMainFigures.size(), summary.name) +
         section(std::move(others), "lrrr", kMostRows, summary.name);
}

std::string breakdown_text(const Table& table, const std::string& heading) {
  const auto is_filled = [&table](std::size_t column) {
    return std::ranges::any_of(table.rows, [&](const auto& row) { return row[column] != Value(); });
  };
  TextRows rows{{heading}};
  std::vector<std::size_t> pairs;
  for (std::size_t a = 1; a + 2 < table.columns.size() && pairs.size() < kMostMeasures; a += 2) {
    if (!is_filled(a) || !is_filled(a + 1)) continue;
    pairs.push_back(a);
    rows[0].insert(rows[0].end(), {table.columns[a].name.substr(2) + ": a", "b", ""});
  }
  for (const std::vector<Value>& row : table.rows) {
    if (number_in(row.back()).value_or(0) == 0) continue;
    rows.push_back({to_text(row.front())});
    for (const std::size_t a : pairs) {
      rows.back().insert(rows.back().end(), {cell_text(row[a]), cell_text(row[a + 1]),
                                             change_text(row[a], row[a + 1])});
    }
  }
  return section(std::move(rows), "l" + std::string(3 * pairs.size(), 'r'), kMostRows, table.name);
}

std::string run_line(const char* letter, const SavedRun& run) {
  std::string what;
  for (const char* column : {"workload", "arch"}) {
    const std::string name = to_text(run.summary[column]);
    if (!name.empty()) what += (what.empty() ? ", " : " on ") + name;
  }
  return printable(fmt::format("{}: {}{}", letter, run.folder, what)) + "\n";
}

}  // namespace

std::string diff_text(const SavedRun& a, const SavedRun& b, const std::vector<Table>& tables) {
  const auto table = [&tables](std::string_view name) -> const Table& {
    return *std::ranges::find(tables, name, &Table::name);
  };
  return run_line("a", a) + run_line("b", b) +
         inputs_text(table("inputs"), a.summary["run_id"] == b.summary["run_id"]) +
         figures_text(table("summary"), a, b) + breakdown_text(table("energy"), "Energy") +
         breakdown_text(table("area"), "Area") + breakdown_text(table("tasks"), "Tasks") +
         breakdown_text(table("ops"), "Operators");
}

}  // namespace cimsim
