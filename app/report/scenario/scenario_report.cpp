#include "app/report/scenario/scenario_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "app/report/page.h"
#include "app/report/table_json.h"
#include "app/report/terminal.h"
#include "arch/cost/error_bands.h"

namespace cimsim {
namespace {

std::string scenario_title(const Table& summary) {
  return fmt::format("{} on {}: {} {} for {}", summary.text(0, "scenario"), summary.text(0, "arch"),
                     summary.text(0, "tasks"), summary.number(0, "tasks") == 1 ? "task" : "tasks",
                     with_prefix(summary.number(0, "duration_ms") / 1e3, "s"));
}

std::string verdict(const Table& summary) {
  if (summary.text(0, "meets_deadlines") == "true") return "all met";
  if (summary.number(0, "missed_deadlines") == 0) return "FALLS BEHIND";
  return fmt::format("{} of {} MISSED", summary.text(0, "missed_deadlines"),
                     summary.text(0, "frames"));
}

std::string chip_totals(const Table& summary) {
  const auto figure = [&summary](std::string_view column) { return summary.number(0, column); };
  const auto watts = [&](std::string_view column) { return with_prefix(figure(column), "W"); };
  const auto likely = [&](std::string_view energy) {
    return with_prefix(figure(energy) / figure("duration_ms") / 1e3, "W");
  };
  const double others = figure("other_traffic_gb_per_s");
  return aligned(
      {{"Deadlines", verdict(summary),
        fmt::format("the chip has work for {} of the time", percent(figure("busy_fraction")))},
       {"DDR", rounded(figure("ddr_total_gb_per_s")) + " GB/s",
        fmt::format(
            "on average, and {} while it has work{}", rounded(figure("ddr_busy_gb_per_s")),
            others > 0 ? fmt::format("; other masters move {} more", rounded(others)) : "")},
       {"Power", watts("power_w"),
        fmt::format("likely {} to {}; die {}, DDR {}{}", likely("energy_low_uj"),
                    likely("energy_high_uj"), watts("die_power_w"), watts("ddr_power_w"),
                    others > 0 ? "; " + watts("total_power_w") + " with the other masters" : "")},
       {"Switches", with_prefix(figure("switch_bytes"), "B"),
        fmt::format("saved and restored, in {}", with_prefix(figure("switch_time_ms") / 1e3, "s"))},
       {"Area", rounded(figure("area_mm2")) + " mm2",
        summary.text(0, "buildable") == "true" ? "" : "the chip is UNBUILDABLE"}},
      "lll");
}

std::string tasks_text(const Table& tasks) {
  TextRows rows{{"Task", "fps", "alone", "mean", "worst", "deadline", "missed", "energy", "cores"}};
  for (std::size_t row = 0; row < tasks.rows.size(); ++row) {
    const auto time = [&](std::string_view column) {
      return with_prefix(tasks.number(row, column) / 1e3, "s");
    };
    rows.push_back({"  " + printable(tasks.text(row, "task")), tasks.text(row, "fps"),
                    time("alone_latency_ms"), time("latency_ms"), time("worst_latency_ms"),
                    time("deadline_ms"),
                    tasks.text(row, "missed_deadlines") + " of " + tasks.text(row, "frames"),
                    with_prefix(tasks.number(row, "energy_uj") / 1e6, "J"),
                    tasks.text(row, "cores") +
                        (tasks.text(row, "takes_turns") == "true" ? ", in turns" : "")});
  }
  return aligned(rows, "lrrrrrrrl");
}

}  // namespace

std::string scenario_headline(const std::vector<Table>& tables, const Chip& chip) {
  return fmt::format("{}\n\n{}\n{}\n{}\n", printable(scenario_title(tables[0])),
                     chip_totals(tables[0]), tasks_text(tables[1]),
                     macro_cost_basis(chip).sentence);
}

std::string scenario_page(const std::vector<Table>& tables, const Chip& chip) {
  Json data{{"title", scenario_title(tables[0])},
            {"verdict", verdict(tables[0])},
            {"caveats", macro_cost_basis(chip).sentence}};
  for (const Table& table : tables) data[table.name] = json_grid(table);
  std::ostringstream out;
  begin_page(out, "scenario");
  out << json_text(data);
  end_page(out, "scenario");
  return std::move(out).str();
}

}  // namespace cimsim
