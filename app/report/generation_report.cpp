#include "app/report/generation_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "app/report/headline.h"
#include "app/report/input_tables.h"
#include "app/report/page.h"
#include "app/report/table_json.h"
#include "app/report/terminal.h"
#include "arch/cost/error_bands.h"

namespace cimsim {
namespace {

std::string from_milli(const Table& table, std::size_t row, std::string_view column,
                       std::string_view unit) {
  return with_prefix(table.number(row, column) / 1e3, unit);
}

std::string key_figures(const Table& summary) {
  return aligned(
      {{"First token", from_milli(summary, 0, "ttft_ms", "s"),
        fmt::format("for a prompt of {}, at {} tokens/s", summary.text(0, "prompt"),
                    rounded(summary.number(0, "prefill_tokens_per_s")))},
       {"Decoding", rounded(summary.number(0, "tokens_per_s")) + " tokens/s",
        fmt::format("{} a token, {}", from_milli(summary, 0, "energy_per_token_mj", "J"),
                    with_prefix(summary.number(0, "decode_power_w"), "W"))},
       {"In all", from_milli(summary, 0, "total_time_ms", "s"),
        fmt::format("{}, likely {} to {}", from_milli(summary, 0, "total_energy_mj", "J"),
                    from_milli(summary, 0, "total_energy_low_mj", "J"),
                    from_milli(summary, 0, "total_energy_high_mj", "J"))},
       {"Cache", with_prefix(summary.number(0, "kv_cache_bytes"), "B"), "after the last token"},
       {"Area", rounded(summary.number(0, "area_mm2")) + " mm2",
        summary.text(0, "buildable") == "true" ? "" : "the chip is UNBUILDABLE"}},
      "lll");
}

std::string phases_text(const Table& phases) {
  TextRows rows{{"Phase", "time", "energy", "DDR"}};
  for (std::size_t row = 0; row < phases.rows.size(); ++row) {
    rows.push_back({"  " + phases.text(row, "phase"), from_milli(phases, row, "time_ms", "s"),
                    from_milli(phases, row, "energy_mj", "J"),
                    with_prefix(phases.number(row, "ddr_total_bytes"), "B"),
                    "time: " + time_shares(phases, row)});
    rows.push_back({"", "", "", "", "bytes: " + byte_shares(phases, row)});
  }
  return aligned(rows, "lrrrl");
}

/// What a reader must know to trust the figures.
std::string caveats(const std::vector<Table>& tables, const Chip& chip) {
  const Table& summary = tables[0];
  const Table& steps = tables[2];
  std::string text;
  if (const double resident = summary.number(0, "programmed_weight_bytes"); resident > 0)
    text += with_prefix(resident, "B") + " of weights stay in the macros through both phases.\n";
  if (!summary.text(0, "lifetime_days").empty())
    text += fmt::format("Such requests, without a pause, wear the cells out in {} days.\n",
                        rounded(summary.number(0, "lifetime_days")));
  if (summary.number(0, "simulated_steps") < summary.number(0, "steps"))
    text += fmt::format(
        "{} of {} steps were simulated, and the others interpolated; --exact runs all.\n",
        summary.text(0, "simulated_steps"), summary.text(0, "steps"));
  bool repeats = false;
  for (std::size_t row = 0; row < steps.rows.size(); ++row)
    repeats = repeats || steps.text(row, "repeats_layers") == "true";
  if (repeats) text += "Layers that are alike were simulated only twice.\n";
  return text + macro_cost_basis(chip).sentence;
}

}  // namespace

std::string generation_headline(const std::vector<Table>& tables, const Chip& chip) {
  return fmt::format("{}\n{}\n{}\n{}\n", title(tables[0]), key_figures(tables[0]),
                     phases_text(tables[1]), caveats(tables, chip));
}

std::string generation_page(const std::vector<Table>& tables, const Chip& chip) {
  Json data{{"caveats", caveats(tables, chip)}, {"area", json_grid(area_table("", chip))}};
  for (const Table& table : tables) data[table.name] = json_grid(table);
  std::ostringstream out;
  begin_page(out, "generation");
  out << json_text(data);
  end_page(out, "generation", {"run_parts.js"});
  return std::move(out).str();
}

}  // namespace cimsim
