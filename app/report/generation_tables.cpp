#include "app/report/generation_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/chip_columns.h"
#include "app/report/figures.h"
#include "app/report/input_tables.h"
#include "app/report/other_options.h"
#include "app/report/other_traffic.h"
#include "app/report/run_tables.h"
#include "arch/cost/provenance.h"

namespace cimsim {
namespace {

constexpr std::array<std::string_view, 2> kPhaseNames{"prefill", "decode"};

Count rounded_count(double amount) { return std::llround(amount); }

/// Bytes and energy are for one batch, and rates for all replicas.
class TokenFigures {
 public:
  TokenFigures(const RunInputs& inputs, const StepCost& cost, Count tokens)
      : cost_(cost),
        tokens_(static_cast<double>(tokens * inputs.graph->batch)),
        replicas_(static_cast<double>(inputs.options.planning.replicas.value_or(1))) {}

  double tokens_per_second() const { return ratio(tokens_ * replicas_, cost_.time.value()); }
  double millijoules_per_token() const { return ratio(cost_.energy.value() * 1e3, tokens_); }
  double watts() const { return ratio(cost_.energy.value() * replicas_, cost_.time.value()); }
  std::string bound() const {
    return std::string(
        kActivityNames.at(to_index(std::ranges::max_element(cost_.cycles) - cost_.cycles.begin())));
  }
  std::optional<double> lifetime_days() const {
    return cost_.wear > 0 ? std::optional(cost_.time.value() / cost_.wear / kSecondsInDay)
                          : std::nullopt;
  }

  void add_columns(Row& row) const {
    row.add("time_ms", cost_.time.value() * 1e3, "For one batch");
    row.add("energy_mj", cost_.energy.value() * 1e3, "For one batch, with the DDR's");
    row.add("tokens_per_s", tokens_per_second(), "Of all sequences and replicas together");
    row.add("energy_per_token_mj", millijoules_per_token(), "For one token of one sequence");
    row.add_word("bound", bound(), kActivityNames, "What takes the largest share of the time");
    row.add("ddr_total_bytes", rounded_count(cost_.total_bytes()), "Useful bytes read and written");
  }

 private:
  const StepCost& cost_;
  double tokens_;
  double replicas_;
};

Row phase_row(const Generation& generation, std::string_view name, const Phase& phase) {
  const StepCost& cost = phase.cost;
  const TokenFigures figures(generation.inputs, cost, phase.tokens);
  Row row = row_of_run(run_id(generation.inputs));
  row.add_word("phase", std::string(name), kPhaseNames, "`prefill` or `decode`");
  row.add("tokens", phase.tokens, "Of each sequence");
  row.add("steps", phase.steps, "Runs of the network");
  row.add("simulated_steps", std::ssize(phase.simulated), "Of those; the others are interpolated");
  figures.add_columns(row);
  row.add("chip_energy_mj", cost.chip_energy.value() * 1e3, "Without the DDR's");
  row.add("power_w", figures.watts(), "Energy x `replicas` / time");
  row.add("macs", rounded_count(cost.macs), "Multiply-accumulates, with those of hidden keys");
  row.add("executed_macs", rounded_count(cost.executed_macs),
          "Without those that a mask lets it skip");
  for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause)
    row.add(std::string(kCauseNames.at(cause)) + "_bytes", rounded_count(cost.bytes.at(cause)),
            cause_meaning(cause));
  for (std::size_t part = 0; part < kActivityNames.size(); ++part)
    row.add(std::string(kActivityNames.at(part)) + "_cycles", rounded_count(cost.cycles.at(part)),
            activity_meaning(part));
  row.add("cell_writes", rounded_count(cost.non_volatile_writes), "Of non-volatile cells");
  row.add_or_endless("lifetime_days", figures.lifetime_days(),
                     "If the chip did only this, without a pause; empty if nothing wears");
  return row;
}

Row step_row(const Generation& generation, std::string_view phase, const SimulatedStep& step) {
  Row row = row_of_run(run_id(generation.inputs));
  row.add_word("phase", std::string(phase), kPhaseNames, "`prefill` or `decode`");
  row.add("past", step.step.past, "Tokens before the step");
  row.add("tokens", step.step.tokens, "Of each sequence");
  row.add("repeats_layers", step.repeats_layers,
          "Whether a few layers were simulated, and stand for all");
  TokenFigures(generation.inputs, step.cost, step.step.tokens).add_columns(row);
  return row;
}

}  // namespace

std::vector<std::string> generation_warnings(const Generation& generation) {
  std::vector<std::string> warnings = chip_warnings(*generation.inputs.chip);
  if (const double spills = generation.prefill.cost.spills + generation.decode.cost.spills;
      spills > 0) {
    warnings.push_back(
        fmt::format("fusion {} overflows the SRAM: about {:.0f} evictions add DDR traffic",
                    fusion_name(generation.inputs.options.planning), spills));
  }
  OtherPrice others = generation.prefill.cost.other_traffic;
  others.add(generation.decode.cost.other_traffic);
  warn_of_other_traffic(warnings, generation.inputs.chip->arch().ddr, others);
  return warnings;
}

Row generation_summary(const Generation& generation) {
  const RunInputs& inputs = generation.inputs;
  const Phase& prefill = generation.prefill;
  const Phase& decode = generation.decode;
  StepCost all = prefill.cost;
  all.add(decode.cost);
  const TokenFigures reading(inputs, prefill.cost, prefill.tokens);
  const TokenFigures decoding(inputs, decode.cost, decode.tokens);
  Row row = identity_row(inputs);
  row.add("prompt", prefill.tokens, "From `--prompt`");
  row.add("tokens", decode.tokens, "From `--tokens`");
  row.add("ttft_ms", prefill.cost.time.value() * 1e3,
          "The time to the first token: all of the prefill");
  row.add("tokens_per_s", decoding.tokens_per_second(),
          "While decoding, of all sequences and replicas together");
  row.add("energy_per_token_mj", decoding.millijoules_per_token(),
          "While decoding, for one token of one sequence");
  row.add("total_time_ms", all.time.value() * 1e3, "Of both phases");
  row.add("total_energy_mj", all.energy.value() * 1e3, "Of both phases, for one batch");
  row.add("total_energy_low_mj", all.energy_low.value() * 1e3,
          "The low end of an 80% band around that");
  row.add("total_energy_high_mj", all.energy_high.value() * 1e3, "Its high end");
  row.add("kv_cache_bytes", generation.cache, "Of one batch, after the last token");
  row.add("simulated_steps", std::ssize(prefill.simulated) + std::ssize(decode.simulated),
          "Of `steps`; the others are interpolated");
  row.add("steps", prefill.steps + decode.steps, "Chunks of the prompt, and decoded tokens");
  row.add("prefill_tokens_per_s", reading.tokens_per_second(),
          "Of all sequences and replicas together");
  row.add("prefill_energy_mj", prefill.cost.energy.value() * 1e3, "For one batch");
  row.add_word("prefill_bound", reading.bound(), kActivityNames,
               "What takes the largest share of its time");
  row.add_word("decode_bound", decoding.bound(), kActivityNames, "Likewise");
  row.add("decode_power_w", decoding.watts(), "Of the die and the DDR");
  row.add("ddr_total_bytes", rounded_count(all.total_bytes()), "Useful bytes of both phases");
  row.add("programmed_weight_bytes", generation.resident,
          "Weights that stay in macros through both phases");
  row.add_or_endless("lifetime_days", TokenFigures(inputs, all, 1).lifetime_days(),
                     "If such requests follow each other without a pause; empty if nothing wears");
  row.add("warm", inputs.options.planning.is_warm(), "From `--warm`");
  row.add("replicas", inputs.options.planning.replicas.value_or(1), "From `--replicas`");
  add_area(row, *inputs.chip);
  add_macro_limits(row, *inputs.chip);
  add_warnings(row, *inputs.chip, generation_warnings(generation));
  add_chip_in_brief(row, *inputs.chip);
  add_other_traffic(row, all.other_traffic);
  add_other_options(row, inputs.options);
  return row;
}

std::vector<Table> generation_tables(const Generation& generation) {
  Table phases{.name = "phases",
               .brief = {"phase", "tokens", "time_ms", "energy_mj", "tokens_per_s",
                         "ddr_total_bytes", "bound"}};
  Table steps{
      .name = "steps",
      .brief = {"phase", "past", "tokens", "time_ms", "energy_mj", "ddr_total_bytes", "bound"}};
  for (const auto& [name, phase] : {std::pair(kPhaseNames[0], &generation.prefill),
                                    std::pair(kPhaseNames[1], &generation.decode)}) {
    phases.add(phase_row(generation, name, *phase));
    for (const SimulatedStep& step : phase->simulated) steps.add(step_row(generation, name, step));
  }
  return {single_row("summary", generation_summary(generation)), std::move(phases),
          std::move(steps)};
}

Generation blank_generation() { return {.inputs = blank_inputs(), .decode = {.simulated = {{}}}}; }

}  // namespace cimsim
