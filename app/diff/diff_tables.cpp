#include "app/diff/diff_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace cimsim {
namespace {

/// Rows with the size of their change.
using RankedRows = std::vector<std::pair<double, Row>>;

Table largest_first(std::string name, Row blank, RankedRows rows) {
  std::ranges::stable_sort(rows, std::greater(), &RankedRows::value_type::first);
  Table table{.name = std::move(name), .columns = std::move(blank.columns)};
  for (auto& [size, row] : rows) table.add(std::move(row));
  return table;
}

std::optional<double> ratio_of(const Value& a, const Value& b) {
  const auto from = number_in(a);
  const auto to = number_in(b);
  if (!from || !to || !std::isfinite(*to / *from)) return std::nullopt;
  return *to / *from;
}

Row figure_row(const std::string& column, const Value& a, const Value& b) {
  Row row;
  row.add("column", column, "Of the runs' summaries");
  row.add("a", a, "Its value in the first folder; empty if that has none");
  row.add("b", b, "Likewise in the second");
  row.add_optional("ratio", ratio_of(a, b), "`b` / `a`; empty for text, and where `a` is 0");
  return row;
}

/// Halving is as large a change as doubling. After the numbers that changed come other values that
/// did, then those that only one run has, and then the rest.
double size_of_change(const Value& a, const Value& b) {
  if (a == b) return -3;
  if (a == Value() || b == Value()) return -2;
  if (!number_in(a) || !number_in(b)) return -1;
  const double ratio = ratio_of(a, b).value_or(0);
  return ratio > 0 ? std::abs(std::log(ratio)) : HUGE_VAL;
}

Table figures_table(const SavedRun& a, const SavedRun& b) {
  RankedRows rows;
  for (const std::string& column : a.summary.names_with(b.summary)) {
    if (column == "run_id") continue;
    rows.emplace_back(size_of_change(a.summary[column], b.summary[column]),
                      figure_row(column, a.summary[column], b.summary[column]));
  }
  return largest_first("summary", figure_row("", {}, {}), std::move(rows));
}

Row input_row(const char* part, const std::string& key, const Value& a, const Value& b) {
  Row row;
  row.add("part", part, "`option`, `chip`, `task`, `network` or `mapping`");
  row.add("key", key, "A column of the summary, a key of the file, or an operator");
  row.add("a", a, "Its value in the first folder; empty if that has none");
  row.add("b", b, "Likewise in the second");
  return row;
}

NamedValues operators_of(const SavedRun& run) {
  NamedValues operators;
  for (const NamedValues& op : run.rows("ops")) {
    operators.set(
        to_text(op["op"]),
        fmt::format("{} {}, {} MACs, {} + {} B", to_text(op["type"]), to_text(op["output_shape"]),
                    to_text(op["macs"]), to_text(op["weight_bytes"]), to_text(op["output_bytes"])));
  }
  return operators;
}

NamedValues tasks_of(const SavedRun& run) {
  const std::set<std::string> of_tasks{"deadline_ms", "priority", "takes_turns", "cores",
                                       "sram_bytes"};
  NamedValues settings;
  for (const NamedValues& task : run.rows("tasks")) {
    for (const std::string& key : task.names()) {
      if (is_input_column(key) || of_tasks.contains(key))
        settings.set(to_text(task["task"]) + "." + key, task[key]);
    }
  }
  return settings;
}

Table inputs_table(const SavedRun& a, const SavedRun& b) {
  Table table{.name = "inputs",
              .columns = input_row("", "", {}, {}).columns,
              .brief = {"part", "key", "a", "b"}};
  const auto add = [&table](const char* part, const NamedValues& left, const NamedValues& right,
                            auto is_compared) {
    for (const std::string& key : left.names_with(right)) {
      if (is_compared(key) && left[key] != right[key])
        table.add(input_row(part, key, left[key], right[key]));
    }
  };
  const auto all = [](const std::string& /*key*/) { return true; };
  add("option", a.summary, b.summary, [&](const std::string& column) {
    return is_input_column(column) && a.summary.contains(column) && b.summary.contains(column);
  });
  if (a.chip && b.chip)
    add("chip", *a.chip, *b.chip, [](const std::string& key) { return key != "name"; });
  add("task", tasks_of(a), tasks_of(b), all);
  if (!a.rows("ops").empty() && !b.rows("ops").empty())
    add("network", operators_of(a), operators_of(b), all);
  if (a.mapping && b.mapping) add("mapping", *a.mapping, *b.mapping, all);
  return table;
}

/// A table whose rows are named by one column, and whose `measures` add up.
struct Breakdown {
  std::string table;
  std::string key;
  std::vector<std::string> measures;
};

/// For each measure, its value in each row of the table.
using Measured = std::map<std::string, NamedValues>;

Measured measured(const SavedRun& run, const Breakdown& breakdown) {
  Measured values;
  for (const std::string& measure : breakdown.measures) {
    NamedValues& column = values[measure];
    for (const NamedValues& row : run.rows(breakdown.table)) {
      if (row.contains(breakdown.key) && row.contains(measure))
        column.set(to_text(row[breakdown.key]), row[measure]);
    }
  }
  return values;
}

double total_of(const NamedValues& column) {
  double total = 0;
  for (const std::string& name : column.names()) total += number_in(column[name]).value_or(0);
  return total;
}

Row part_row(const Breakdown& breakdown, const std::string& name, const Measured& a,
             const Measured& b, std::optional<double> change) {
  Row row;
  row.add(breakdown.key, name, "As in the runs' table of this name");
  for (const std::string& measure : breakdown.measures) {
    row.add("a_" + measure, a.at(measure)[name], "In the first folder; empty if that has none");
    row.add("b_" + measure, b.at(measure)[name], "Likewise in the second");
  }
  row.add_optional("change_fraction", change,
                   "The largest `b` - `a` of the first three figures that both runs have, as a "
                   "share of the larger of its two totals");
  return row;
}

Table breakdown_table(const Breakdown& breakdown, const SavedRun& first, const SavedRun& second) {
  const Measured a = measured(first, breakdown);
  const Measured b = measured(second, breakdown);
  NamedValues changes;
  std::size_t shared = 0;
  for (const std::string& measure : breakdown.measures) {
    const NamedValues& from = a.at(measure);
    const NamedValues& to = b.at(measure);
    // A row that a run lacks counts as zero, but a column that its release lacked says nothing.
    const bool counts = !from.empty() && !to.empty() && ++shared <= kMostMeasures;
    const double total = std::max(total_of(from), total_of(to));
    for (const std::string& name : from.names_with(to)) {
      if (!changes.contains(name)) changes.set(name, {});
      const double change =
          ratio(number_in(to[name]).value_or(0) - number_in(from[name]).value_or(0), total);
      if (counts && std::abs(change) >= std::abs(number_in(changes[name]).value_or(0)))
        changes.set(name, change);
    }
  }
  RankedRows rows;
  for (const std::string& name : changes.names()) {
    const std::optional<double> change = number_in(changes[name]);
    rows.emplace_back(std::abs(change.value_or(0)), part_row(breakdown, name, a, b, change));
  }
  return largest_first(breakdown.table, part_row(breakdown, "", a, b, {}), std::move(rows));
}

}  // namespace

bool is_input_column(std::string_view column) {
  static const std::set<std::string_view> inputs{
      "label",      "cimsim_version",  "schema_version", "workload",     "arch",       "overrides",
      "fusion",     "tiling",          "objective",      "keep_on_chip", "sram_share", "prefetch",
      "batch",      "activation_bits", "weight_bits",    "fps",          "warm",       "replicas",
      "inferences", "prompt",          "tokens",         "values",       "seeds",      "samples",
      "trace",      "scenario",        "other_options"};
  return inputs.contains(column);
}

std::vector<Table> diff_tables(const SavedRun& a, const SavedRun& b) {
  return {
      figures_table(a, b),
      inputs_table(a, b),
      breakdown_table({"energy", "component", {"energy_uj"}}, a, b),
      breakdown_table({"area", "component", {"area_mm2"}}, a, b),
      breakdown_table({"ops", "op", {"latency_ms", "energy_uj", "ddr_total_bytes", "busy_cycles"}},
                      a, b),
      breakdown_table({"tasks", "task", {"latency_ms", "energy_uj", "missed_deadlines"}}, a, b)};
}

}  // namespace cimsim
