#include "app/report/comparison.h"

#include <fmt/core.h>

#include <set>

#include <cmath>

#include "app/report/headline.h"
#include "app/report/input_tables.h"
#include "app/report/terminal.h"

namespace cimsim {
namespace {

constexpr std::array<std::string_view, 2> kBaselines{"none", "pattern"};

std::size_t row_of_mode(const Table& summary, std::string_view fusion) {
  std::size_t row = 0;
  while (summary.text(row, "fusion") != fusion) ++row;
  return row;
}

/// "23% more", "3.10x as much" or "the same"
std::string change(double ratio) {
  if (ratio == 1) return "the same";
  if (ratio >= 2) return rounded(ratio) + "x as much";
  return percent(std::abs(ratio - 1)) + (ratio > 1 ? " more" : " less");
}

Row verdict_row(const Table& summary, std::size_t mode, std::string_view baseline) {
  const std::size_t base = row_of_mode(summary, baseline);
  const auto against = [&](std::string_view column) {
    const double figure = summary.number(mode, column);
    return figure == summary.number(base, column) ? 1 : ratio(figure, summary.number(base, column));
  };
  const double total = against("ddr_total_bytes");
  const char* other_verdict = total < 1 ? "better" : "worse";
  Row row = row_of_run(summary.text(mode, "run_id"));
  row.add("fusion", summary.text(mode, "fusion"), "The mode that is judged");
  row.add("baseline", std::string(baseline), "`none` or `pattern`");
  row.add("ddr_read_ratio", against("ddr_read_bytes"), "Bytes read, over the baseline's");
  row.add("ddr_write_ratio", against("ddr_write_bytes"), "Bytes written, over the baseline's");
  row.add("ddr_total_ratio", total, "Both, over the baseline's");
  row.add("latency_ratio", against("cycles"), "Latency, over the baseline's");
  row.add("energy_ratio", against("energy_uj"), "Energy, over the baseline's");
  row.add("verdict", total == 1 ? "same" : other_verdict,
          "`better`, `same` or `worse`, by total DDR bytes");
  return row;
}

std::string modes(const Table& summary) {
  const std::string rate = "GB/s at " + summary.text(0, "fps") + " fps";
  TextRows rows = {{"", "", "DDR", "DDR", "DDR", "", "", "", "system", rate},
                   {"fusion", "groups", "read", "written", "total", "spills", "latency", "energy",
                    "TOPS/W", "read + write"}};
  for (std::size_t row = 0; row < summary.rows.size(); ++row) {
    const auto figure = [&](std::string_view column) { return summary.number(row, column); };
    rows.push_back(
        {summary.text(row, "fusion"), summary.text(row, "group_count"),
         with_prefix(figure("ddr_read_bytes"), "B"), with_prefix(figure("ddr_write_bytes"), "B"),
         with_prefix(figure("ddr_total_bytes"), "B"), summary.text(row, "spill_count"),
         with_prefix(figure("latency_ms") / 1e3, "s"), with_prefix(figure("energy_uj") / 1e6, "J"),
         rounded(figure("system_tops_per_w")),
         rounded(figure("required_read_gb_per_s")) + " + " +
             rounded(figure("required_write_gb_per_s")),
         summary.text(row, "meets_fps") == "true" ? "" : "too slow"});
  }
  return aligned(rows, "lrrrrrrrrrl");
}

std::string verdicts_against(const Table& verdicts, std::string_view baseline) {
  TextRows rows;
  for (std::size_t row = 0; row < verdicts.rows.size(); ++row) {
    const std::string mode = verdicts.text(row, "fusion");
    if (verdicts.text(row, "baseline") != baseline || mode == baseline || mode == "none") continue;
    const auto changed = [&](std::string_view name) { return change(verdicts.number(row, name)); };
    const std::string verdict = verdicts.text(row, "verdict");
    rows.push_back({"  " + mode, verdict == "worse" ? "WORSE" : verdict,
                    "moves " + changed("ddr_total_ratio"), "reads " + changed("ddr_read_ratio"),
                    "writes " + changed("ddr_write_ratio"), "time " + changed("latency_ratio")});
  }
  return fmt::format("\nAgainst {}\n{}", baseline, aligned(rows, "llllll"));
}

}  // namespace

Table verdict_table(const Table& summary) {
  Table table{"verdict"};
  for (const std::string_view baseline : kBaselines) {
    for (std::size_t row = 0; row < summary.rows.size(); ++row) {
      table.add(verdict_row(summary, row, baseline));
    }
  }
  return table;
}

std::string comparison_headline(const Table& summary, const Table& verdicts) {
  std::string text = title(summary) + "\n" + modes(summary);
  for (const std::string_view baseline : kBaselines) text += verdicts_against(verdicts, baseline);
  std::set<double> floors;
  std::set<std::string> methods;
  for (std::size_t row = 0; row < summary.rows.size(); ++row) {
    floors.insert(summary.number(row, "ddr_floor_bytes"));
    methods.insert(summary.text(row, "transformed_convs"));
  }
  if (methods.size() > 1)
    text +=
        "\nThe modes also differ in how many convs take Winograd or an FFT; see "
        "transformed_convs.\n";
  return text +
         fmt::format("\nNo schedule can move less than {}.\n", with_prefix(*floors.begin(), "B"));
}

}  // namespace cimsim
