#include "app/report/accuracy_headline.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "app/report/headline.h"
#include "app/report/terminal.h"
#include "arch/cost/error_bands.h"

namespace cimsim {
namespace {

std::string points(double share) { return fmt::format("{:.1f}%", share * 100); }
std::string decibels(std::optional<double> snr) {
  return snr ? fmt::format("{:.1f} dB", *snr) : "exact";
}
std::string error_text(const NetworkScore& score) {
  return score.logit_error ? rounded(*score.logit_error) : "no number";
}

std::string accuracy_figures(const AccuracyResult& result, const Table& summary) {
  const NetworkScore& score = result.evaluation.score;
  TextRows rows;
  if (score.top1) {
    const std::string spread =
        score.top1_deviation ? fmt::format("; deviation {:.1f} over {} seeds",
                                           *score.top1_deviation * 100, summary.text(0, "seeds"))
                             : "";
    rows.push_back({"Top-1", points(*score.top1),
                    fmt::format("{} in floats, on {} samples{}", points(*score.float_top1),
                                score.samples, spread)});
  }
  if (score.agreement)
    rows.push_back({"Agreement", points(*score.agreement), "with the float network"});
  rows.push_back({"Logit error", error_text(score), "of the float output's RMS"});
  rows.push_back({"Efficiency", rounded(summary.number(0, "system_tops_per_w")) + " TOPS/W",
                  fmt::format("system, with DDR; chip {}, macros {}",
                              rounded(summary.number(0, "chip_tops_per_w")),
                              rounded(summary.number(0, "macro_tops_per_w")))});
  rows.push_back(
      {"Latency", with_prefix(summary.number(0, "latency_ms") / 1e3, "s"),
       fmt::format("{} and {} mm2{}", with_prefix(summary.number(0, "energy_uj") / 1e6, "J"),
                   rounded(summary.number(0, "area_mm2")),
                   summary.text(0, "buildable") == "true" ? "" : "; the chip is UNBUILDABLE")});
  return aligned(rows, "lll");
}

std::string noisiest_layers(const NetworkScore& score, const Table& layers) {
  constexpr std::size_t kShown = 5;
  if (score.layers.empty()) return "";
  std::vector<std::size_t> order(score.layers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t layer) {
    return score.layers[layer].snr_db.value_or(std::numeric_limits<double>::infinity());
  });
  order.resize(std::min(order.size(), kShown));
  TextRows rows{
      {fmt::format("Noisiest layers, of {}", score.layers.size()), "on", "SNR", "clipped"}};
  for (const std::size_t layer : order) {
    const LayerScore& own = score.layers[layer];
    rows.push_back({"  " + printable(layers.text(layer, "op")), layers.text(layer, "unit"),
                    decibels(own.snr_db),
                    own.clipped_conversions ? percent(*own.clipped_conversions) : ""});
  }
  return aligned(rows, "llrr") + "\n";
}

std::string sources_text(const Evaluation& evaluation) {
  if (evaluation.sources.empty()) return "";
  if (evaluation.sources.size() == 1) return "All the error is that of quantisation.\n";
  const bool has_labels = evaluation.score.top1.has_value();
  TextRows rows{{fmt::format("Switched off, on {} samples", evaluation.sources[0].score.samples),
                 "logit error", has_labels ? "top-1" : ""}};
  for (const SourceTrial& trial : evaluation.sources)
    rows.push_back({"  " + trial.switched_off, error_text(trial.score),
                    has_labels ? points(*trial.score.top1) : ""});
  return aligned(rows, "lrr") + (evaluation.costliest.empty()
                                     ? "\n"
                                     : "\nThe costliest error is " + evaluation.costliest + ".\n");
}

std::string adc_advice(const AccuracyResult& result) {
  const Evaluation& evaluation = result.evaluation;
  if (evaluation.adc_trials.empty()) {
    const auto converts = [](const MappedLayer& layer) { return layer.arithmetic.adc_bits > 0; };
    const bool can_search =
        evaluation.score.agreement && std::ranges::any_of(result.layers, converts);
    return can_search ? "--max-loss POINTS finds the fewest ADC bits that lose no more.\n" : "";
  }
  const double allowed = *result.run.inputs.options.accuracy.allowed_loss;
  if (!evaluation.fewest_adc_bits) {
    return fmt::format("No ADC keeps the loss within {} points: {} bits still lose {:.1f}.\n",
                       allowed, evaluation.adc_trials.back().bits,
                       evaluation.adc_trials.back().loss * 100);
  }
  return fmt::format("The fewest ADC bits that keep the loss within {} points are {}.\n", allowed,
                     *evaluation.fewest_adc_bits);
}

}  // namespace

std::string accuracy_headline(const AccuracyResult& result, const std::vector<Table>& tables) {
  const Table& layers = *std::ranges::find(tables, "layers", &Table::name);
  const char* values =
      result.origin == ValueOrigin::real
          ? "The energy has each layer's measured input activity and weight sparsity."
          : "The values are SEEDED, so only the SNRs are a guide, and the energy has the chip's "
            "fixed activity.";
  return fmt::format(
      "{}\n{}\n{}{}{}{}\n{}\n", title(tables[0]), accuracy_figures(result, tables[0]),
      noisiest_layers(result.evaluation.score, layers), sources_text(result.evaluation),
      adc_advice(result), values, macro_cost_basis(*result.run.inputs.chip).sentence);
}

}  // namespace cimsim
